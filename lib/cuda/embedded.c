#include "embedded.h"

#include "core/embedded.h"

EMBED(device_prelude, "cuda/kernels/prelude.cuh");
EMBED(device_words, "cuda/kernels/words.cuh");
EMBED(device_tiles, "cuda/kernels/tiles.cuh");
EMBED(device_look_back, "cuda/kernels/look_back.cuh");
EMBED(device_merge_path, "cuda/kernels/merge_path.cuh");
EMBED(device_map, "cuda/kernels/map.cuh");
EMBED(device_reduce, "cuda/kernels/reduce.cuh");
EMBED(device_scan, "cuda/kernels/scan.cuh");
EMBED(device_select, "cuda/kernels/select.cuh");
EMBED(device_merge, "cuda/kernels/merge.cuh");
EMBED(device_sort, "cuda/kernels/sort_tiles.cuh");

static void write_primitive(struct text *source, enum primitive primitive)
{
    sl_text_print(source, "%s", sl_device_words);
    switch (primitive) {
    case MAP:
        sl_text_print(source, "%s%s", sl_device_tiles, sl_device_map);
        break;
    case REDUCE:
        sl_text_print(source, "%s%s", sl_device_tiles, sl_device_reduce);
        break;
    case SCAN:
        sl_text_print(source, "%s%s%s", sl_device_tiles, sl_device_look_back, sl_device_scan);
        break;
    case SELECT:
        sl_text_print(source, "%s%s%s", sl_device_tiles, sl_device_look_back, sl_device_select);
        break;
    case MERGE:
        sl_text_print(source, "%s%s%s", sl_device_look_back, sl_device_merge_path, sl_device_merge);
        break;
    case SORT_TILES:
        sl_text_print(source, "%s%s", sl_device_merge_path, sl_device_sort);
        break;
    }
}

const struct dialect sl_device_dialect = {sl_device_prelude, write_primitive, .is_cpp = true};
