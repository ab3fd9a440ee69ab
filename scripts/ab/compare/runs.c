#include "runs.h"

#include "base/support.h"
#include "outputs.h"
#include "statuses.h"

#include <stdlib.h>

/* Channel 0 is stdout, and channel N is the Nth output file. */
struct comparison {
    const struct journal *journal;
    struct run_list plain, shim;
    bool *run_differs; /* by index in `shim` */
    bool has_steady_files;
};

static const struct output *find_output(const struct channel *channel, const char *path)
{
    for (size_t i = 0; i < channel->output_count; i++)
        if (strcmp(channel->outputs[i].path, path) == 0)
            return &channel->outputs[i];
    return nullptr;
}

/* Runs of one arm that wrote the same bytes have the same path. Returns false if a run wrote none.
 */
static bool add_outputs(struct channel *channel, struct run_list runs, size_t channel_index)
{
    bool is_complete = true;

    for (size_t i = 0; i < runs.count; i++) {
        const char *path = runs.items[i]->outputs.items[channel_index];

        is_complete &= *path != '\0';
        if (*path && !find_output(channel, path))
            *APPEND(channel->outputs, channel->output_count) =
                (struct output){.path = path, .file = map_file(path), .run = runs.items[i]};
    }
    return is_complete;
}

static void mark_differing_runs(struct comparison *comparison, const struct channel *channel,
                                size_t channel_index)
{
    for (size_t i = 0; i < comparison->shim.count; i++) {
        const struct output *output =
            find_output(channel, comparison->shim.items[i]->outputs.items[channel_index]);

        comparison->run_differs[i] |= !output || output->differs;
    }
}

static enum ab_verdict compare_channel(struct comparison *comparison, size_t channel_index,
                                       const char *title, const char *name)
{
    struct channel channel = {.journal = comparison->journal,
                              .title = title,
                              .name = name,
                              .has_steady_files = comparison->has_steady_files};
    enum ab_verdict verdict = VERDICT_DIFFER;

    add_outputs(&channel, comparison->plain, channel_index);
    channel.plain_count = channel.output_count;
    if (add_outputs(&channel, comparison->shim, channel_index))
        verdict = compare_outputs(&channel);
    else
        printf("%s DIFFERS: a run with Slipstream did not write it.\n", title);
    if (verdict == VERDICT_DIFFER)
        mark_differing_runs(comparison, &channel, channel_index);
    for (size_t i = 0; i < channel.output_count; i++)
        unmap_file(channel.outputs[i].file);
    free(channel.outputs);
    return verdict;
}

static enum ab_verdict compare_file(struct comparison *comparison, size_t channel_index)
{
    const char *quoted_path = comparison->journal->output_files.items[channel_index - 1];
    char *title = format_string("File %s", quoted_path);
    char *name = format_string("file %s", quoted_path);
    enum ab_verdict verdict = compare_channel(comparison, channel_index, title, name);

    free(title);
    free(name);
    return verdict;
}

static bool has_nonempty_file(const struct run *run)
{
    bool has_any = false;

    for (size_t i = 1; i < run->outputs.count; i++) {
        struct mapping *file = map_file(run->outputs.items[i]);

        has_any |= get_length(file->bytes) > 0;
        unmap_file(file);
    }
    return has_any;
}

/* The files come first: if they hold results that agree, stdout is only a log. */
static enum ab_verdict compare_channels(struct comparison *comparison)
{
    enum ab_verdict verdict = VERDICT_AGREE;

    for (size_t i = 1; i <= comparison->journal->output_files.count; i++)
        verdict = combine_verdicts(verdict, compare_file(comparison, i));
    comparison->has_steady_files =
        verdict == VERDICT_AGREE && has_nonempty_file(comparison->plain.items[0]);
    return combine_verdicts(verdict, compare_channel(comparison, 0, "Stdout", "stdout"));
}

struct run_comparison compare_runs(const struct journal *journal, const char *name)
{
    struct comparison comparison = {.journal = journal,
                                    .plain = select_runs(journal, "plain"),
                                    .shim = select_runs(journal, name),
                                    .run_differs =
                                        allocate_array(journal->run_count, sizeof(bool))};
    struct run_list plain = comparison.plain, shim = comparison.shim;
    struct run_comparison result = {.verdict = compare_statuses(journal, plain, shim)};

    result.verdict = combine_verdicts(result.verdict, compare_channels(&comparison));
    for (size_t i = 0; i < shim.count; i++)
        result.differing_run_count +=
            comparison.run_differs[i] ||
            find_exit_status(plain, shim.items[i]->exit_status) == plain.count;
    free(plain.items);
    free(shim.items);
    free(comparison.run_differs);
    return result;
}
