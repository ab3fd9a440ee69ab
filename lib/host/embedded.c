#include "embedded.h"

#include "core/embedded.h"

EMBED(host_prelude, "host/kernels/prelude.h");
EMBED(host_elements, "host/kernels/elements.h");
EMBED(host_tasks, "host/kernels/tasks.h");
EMBED(host_fold, "host/kernels/fold.h");
EMBED(host_reduce, "host/kernels/reduce.h");
EMBED(host_map, "host/kernels/map.h");
EMBED(host_scan, "host/kernels/scan.h");
EMBED(host_select, "host/kernels/select.h");
EMBED(host_merge, "host/kernels/merge.h");
EMBED(host_sort, "host/kernels/sort_tiles.h");

static void write_primitive(struct text *source, enum primitive primitive)
{
    static const char *const sources[] = {[MAP] = sl_host_map,     [REDUCE] = sl_host_reduce,
                                          [SCAN] = sl_host_scan,   [SELECT] = sl_host_select,
                                          [MERGE] = sl_host_merge, [SORT_TILES] = sl_host_sort};

    sl_text_print(source, "%s%s%s%s", sl_host_elements, sl_host_tasks,
                  primitive == REDUCE || primitive == SCAN ? sl_host_fold : "", sources[primitive]);
}

const struct dialect sl_host_dialect = {sl_host_prelude, write_primitive, .is_cpp = false};
