#include "outputs.h"

#include "text.h"

static bool have_same_bytes(const struct output *a, const struct output *b)
{
    return are_mapped_equal(a->file, a->file->bytes, b->file, b->file->bytes);
}

/* Marks the shimmed outputs that no plain run wrote. Returns the first, or null. */
static const struct output *mark_new_outputs(struct channel *channel)
{
    const struct output *first = nullptr;

    for (size_t i = channel->output_count; i-- > channel->plain_count;) {
        struct output *output = &channel->outputs[i];

        output->differs = true;
        for (size_t plain = 0; plain < channel->plain_count && output->differs; plain++)
            output->differs = !have_same_bytes(output, &channel->outputs[plain]);
        if (output->differs)
            first = output;
    }
    return first;
}

static bool has_binary_output(const struct channel *channel, size_t output_count)
{
    for (size_t i = 0; i < output_count; i++) {
        struct mapping *file = channel->outputs[i].file;

        if (find_byte(file, file->bytes.start, '\0') < file->bytes.end)
            return true;
    }
    return false;
}

static bool exceeds_text_limit(const struct channel *channel)
{
    for (size_t i = 0; i < channel->output_count; i++)
        if (get_length(channel->outputs[i].file->bytes) > MAX_TEXT_SIZE)
            return true;
    return false;
}

static void print_encoding_hint(const struct output *output)
{
    struct span start = get_head(output->file->bytes, 2);

    if (are_equal(start, make_span("\xff\xfe")) || are_equal(start, make_span("\xfe\xff")))
        puts(
            "  It starts as UTF-16 or UTF-32 text does. To compare its values, write it as UTF-8.");
}

static void print_first_change(const struct output *plain, const struct output *shim)
{
    struct span a = plain->file->bytes, b = shim->file->bytes;
    size_t offset = count_common_bytes(plain->file, a, shim->file, b);

    if (offset < get_length(a) && offset < get_length(b))
        printf("  byte %zu: 0x%02x became 0x%02x\n", offset + 1, (unsigned char)a.start[offset],
               (unsigned char)b.start[offset]);
    if (get_length(a) != get_length(b))
        printf("  the size in bytes: %zu became %zu\n", get_length(a), get_length(b));
}

static enum ab_verdict compare_binary(const struct channel *channel,
                                      const struct output *new_output)
{
    if (!new_output) {
        printf("%s varies between plain runs, and every run with Slipstream matched one of them.\n",
               channel->title);
        return VERDICT_AGREE;
    }
    if (channel->plain_count > 1 && has_binary_output(channel, channel->plain_count)) {
        printf("%s CANNOT BE COMPARED: it is binary, and already varies between plain runs.\n",
               channel->title);
        print_encoding_hint(new_output);
        return VERDICT_UNKNOWN;
    }
    printf("%s DIFFERS, and holds binary data:\n", channel->title);
    print_first_change(&channel->outputs[0], new_output);
    print_encoding_hint(new_output);
    if (channel->journal->tolerance.is_given)
        puts("  A tolerance applies only to text.");
    return VERDICT_DIFFER;
}

static void print_identical(const struct channel *channel)
{
    bool is_stdout = strcmp(channel->name, "stdout") == 0;

    if (get_length(channel->outputs[0].file->bytes))
        printf("%s is identical in every run.\n", channel->title);
    else if (is_stdout && channel->journal->output_files.count)
        printf("%s is empty in every run.\n", channel->title);
    else
        printf("%s is empty in every run, so no result was compared.\n", channel->title);
}

enum ab_verdict compare_outputs(struct channel *channel)
{
    const struct output *new_output = mark_new_outputs(channel);

    if (!new_output && channel->plain_count == 1) {
        print_identical(channel);
        return VERDICT_AGREE;
    }
    if (has_binary_output(channel, channel->output_count))
        return compare_binary(channel, new_output);
    if (!exceeds_text_limit(channel))
        return compare_text(channel);
    printf("%s CANNOT BE COMPARED: it is not identical in every run, and exceeds the limit of\n"
           "1 GiB for text. Have the program print less.\n",
           channel->title);
    return VERDICT_UNKNOWN;
}
