#include "index.h"

#include "base/hash.h"
#include "base/support.h"
#include "text/tokens.h"

#include <stdlib.h>

constexpr size_t MAX_WORDS = 3'000'000;
constexpr size_t MAX_SHAPES = 250'000;
constexpr size_t MAX_LINES = 100'000'000;

struct indexer {
    const struct channel *channel;
    struct hash_table words; /* the number of leading plain outputs that have each word */
    struct hash_table shapes;
};

static struct token read_next_token(struct line_reader *reader, const char *position)
{
    record_access(reader->file, position);
    return read_token(position, reader->line.text.end);
}

static void add_word(struct indexer *indexer, uint32_t output, struct span word)
{
    uint64_t hash = hash_span(word);
    uint32_t *count =
        output ? find_entry(&indexer->words, hash) : insert_entry(&indexer->words, hash);

    if (count && *count == output)
        ++*count;
}

/* Returns false at the limit. */
static bool collect_words(struct indexer *indexer, uint32_t output)
{
    struct line_reader reader = start_reading(indexer->channel->outputs[output].file, false);

    while (read_line(&reader)) {
        for (struct token token = read_next_token(&reader, reader.line.text.start);
             token.kind != TOKEN_END; token = read_next_token(&reader, token.text.end)) {
            if (!is_numeric(&token))
                add_word(indexer, output, token.text);
            if (indexer->words.count > MAX_WORDS)
                return false;
        }
    }
    return true;
}

/* Returns the same for every value. */
static uint64_t hash_shape_token(const struct indexer *indexer, const struct token *token)
{
    if (is_numeric(token))
        return 0;

    uint64_t hash = hash_span(token->text);
    const uint32_t *count = find_entry(&indexer->words, hash);

    return count && *count == indexer->channel->plain_count ? hash : 0;
}

static uint32_t find_shape(struct indexer *indexer, struct line_reader *reader)
{
    uint64_t hash = 0;

    if (is_ignored_line(reader->line.text))
        return IGNORED_SHAPE;
    for (struct token token = read_next_token(reader, reader->line.text.start);
         token.kind != TOKEN_END; token = read_next_token(reader, token.text.end))
        hash = combine_hash(hash, hash_shape_token(indexer, &token));

    uint32_t *shape = insert_entry(&indexer->shapes, hash);

    if (!*shape)
        *shape = (uint32_t)indexer->shapes.count;
    return *shape;
}

static const char *write_entries(struct indexer *indexer, struct output_index *output, FILE *file,
                                 bool tracks_headings)
{
    struct line_reader reader = start_reading(output->text, tracks_headings);

    while (read_raw_line(&reader)) {
        struct line_entry entry = {
            .offset = (uint32_t)(reader.line.text.start - output->text->bytes.start),
            .shape = find_shape(indexer, &reader),
            .heading = reader.heading_number ? reader.heading_number - 1 : NO_LINE};

        fwrite_unlocked(&entry, sizeof entry, 1, file);
        output->compared_line_count += entry.shape != IGNORED_SHAPE;
        if (indexer->shapes.count > MAX_SHAPES)
            return "250,000 forms of line";
        if (++output->line_count > MAX_LINES)
            return "100 million lines";
    }
    return nullptr;
}

static const char *index_outputs(struct indexer *indexer, struct shape_index *index)
{
    const struct channel *channel = index->channel;
    const char *limit = nullptr;

    for (uint32_t i = 0; i < channel->plain_count; i++)
        if (!collect_words(indexer, i))
            return "3 million distinct words";
    for (size_t i = 0; i < channel->output_count && !limit; i++) {
        FILE *file = create_temporary_file(channel->journal->directory);

        index->outputs[i].text = channel->outputs[i].file;
        limit = write_entries(indexer, &index->outputs[i], file, i < channel->plain_count);
        index->outputs[i].entries = map_temporary_file(file);
    }
    return limit;
}

static enum alignment get_alignment(const struct shape_index *index, uint32_t shape)
{
    bool is_steady = true, is_ever_absent = false;

    for (size_t i = 0; i < index->channel->plain_count; i++) {
        uint32_t count = index->outputs[i].cursors[shape].count;

        is_steady &= count == index->outputs[0].cursors[shape].count;
        is_ever_absent |= !count;
    }
    return is_steady ? ALIGN_EXACT : is_ever_absent ? ALIGN_PARTIAL : ALIGN_FROM_FIRST;
}

static void classify_shapes(struct shape_index *index)
{
    rewind_cursors(index);
    index->alignments = allocate_array(index->shape_count, sizeof *index->alignments);
    for (uint32_t shape = 0; shape < index->shape_count; shape++)
        index->alignments[shape] = get_alignment(index, shape);
}

const char *build_index(struct shape_index *index, const struct channel *channel)
{
    struct indexer indexer = {.channel = channel};

    *index = (struct shape_index){
        .channel = channel,
        .outputs = allocate_array(channel->output_count, sizeof *index->outputs)};

    const char *limit = index_outputs(&indexer, index);

    index->shape_count = (uint32_t)indexer.shapes.count + 1;
    free_table(&indexer.words);
    free_table(&indexer.shapes);
    if (!limit)
        classify_shapes(index);
    return limit;
}

void free_index(struct shape_index *index)
{
    for (size_t i = 0; index->outputs && i < index->channel->output_count; i++) {
        if (index->outputs[i].entries)
            unmap_file(index->outputs[i].entries);
        free(index->outputs[i].cursors);
    }
    free(index->outputs);
    free(index->alignments);
}

static void link_lines(struct output_index *output, uint32_t shape_count)
{
    free(output->cursors);
    output->cursors = allocate_array(shape_count, sizeof *output->cursors);
    for (uint32_t i = output->line_count; i--;) {
        struct line_entry *entry = get_entry(output, i);
        struct shape_cursor *cursor = &output->cursors[entry->shape];
        uint32_t next = cursor->count ? cursor->line : NO_LINE;

        if (entry->next != next)
            entry->next = next;
        *cursor = (struct shape_cursor){i, cursor->count + 1};
    }
}

void rewind_cursors(struct shape_index *index)
{
    for (size_t i = 0; i < index->channel->output_count; i++)
        link_lines(&index->outputs[i], index->shape_count);
}

/* Records no access: alternating between a line and its heading would exhaust the limit. */
static struct span get_text(const struct output_index *output, uint32_t line_index)
{
    struct span bytes = output->text->bytes;
    const struct line_entry *entry =
        (const struct line_entry *)output->entries->bytes.start + line_index;

    if (line_index + 1 < output->line_count)
        return (struct span){bytes.start + entry->offset, bytes.start + entry[1].offset - 1};
    return (struct span){bytes.start + entry->offset, bytes.end - (bytes.end[-1] == '\n')};
}

struct line get_line(const struct output_index *output, uint32_t line_index)
{
    struct line line = {.text = get_text(output, line_index), .number = line_index + 1};
    uint32_t heading = get_entry(output, line_index)->heading;

    if (heading != NO_LINE) {
        line.heading = get_text(output, heading);
        line.follows_heading = heading + 1 == line_index;
    }
    return line;
}
