/* Copies between any two kinds of memory. What the device cannot reach goes through temporaries. */
#include "steps.h"

#include "cuda/memory.h"
#include "cuda/stream.h"

#include <stdlib.h>
#include <string.h>

/* The range from which a transformed one is computed. */
static const slip_range *root_of(const slip_range *range)
{
    while (range->kind == SLIP_TRANSFORMED)
        range = range->as.transformed.source;
    return range;
}

static bool has_memory(const slip_range *range)
{
    return range->kind == SLIP_IN_MEMORY && range->length > 0;
}

static bool is_on_device(const slip_range *range)
{
    return has_memory(range) && sl_is_device_memory(range->as.memory.data);
}

static bool needs_staging(struct call *call, const slip_range *range)
{
    return has_memory(range) && !sl_device_reaches(call, range->as.memory.data) &&
           (is_contiguous(range) || !is_on_device(range));
}

static size_t size_of(const slip_range *range)
{
    return range->length * range->type.size;
}

static void copy_elements(const slip_range *from, const slip_range *to)
{
    for (int64_t i = 0; i < from->length; i++)
        memcpy(sl_element_address(to, i), sl_element_address(from, i), from->type.size);
}

/* One of the two is contiguous, on the device. The driver is done with pageable memory when an
 * asynchronous copy returns, so the packed form need not outlive the copy. */
static void transfer(struct call *call, const slip_range *from, const slip_range *to)
{
    if (is_contiguous(from) && is_contiguous(to)) {
        sl_stream_copy(call, to->as.memory.data, from->as.memory.data, size_of(from));
        return;
    }

    void *memory = failed(call) ? NULL : calloc(1, size_of(from));
    slip_range packed = slip_array(from->type, memory, from->length);

    if (!memory) {
        sl_fail(call, SLIP_OUT_OF_MEMORY, "no host memory to pack a strided range");
        return;
    }
    if (!is_contiguous(from)) {
        copy_elements(from, &packed);
        transfer(call, &packed, to);
    } else {
        transfer(call, from, &packed);
        if (!failed(call))
            copy_elements(&packed, to);
    }
    free(memory);
}

/* Makes layers[0] the same range, over a copy of its memory that the device can reach. */
static void stage_input(struct call *call, const slip_range *in, slip_range *layers)
{
    for (*layers = *in; layers->kind == SLIP_TRANSFORMED; layers++) {
        layers[1] = slip_slice(*layers->as.transformed.source, layers->start, layers->length);
        layers->start = 0;
        layers->as.transformed.source = &layers[1];
    }
    if (!needs_staging(call, layers))
        return;

    slip_range staged = sl_temporary_range(call, layers->type, layers->length);

    transfer(call, layers, &staged);
    *layers = staged;
}

static void copy_by_kernel(struct call *call, const slip_range *in, const slip_range *out)
{
    slip_range layers[MAX_RANGE_DEPTH + 1];

    stage_input(call, in, layers);
    if (!needs_staging(call, out)) {
        sl_assign(call, layers, out);
        return;
    }

    slip_range staged = sl_temporary_range(call, out->type, in->length);

    sl_assign(call, layers, &staged);
    transfer(call, &staged, out);
}

static bool is_plain(const slip_range *in, const slip_range *out)
{
    return is_contiguous(in) && is_contiguous(out) && sl_same_type(&in->type, &out->type);
}

static bool is_local(struct call *call, const slip_range *range)
{
    return sl_memory_at(call, range->as.memory.data) == MEMORY_DEVICE;
}

static void copy_on_device(struct call *call, const slip_range *in, const slip_range *out)
{
    if (!is_plain(in, out)) {
        if ((needs_staging(call, root_of(in)) || needs_staging(call, out)) && sl_is_capturing(call))
            sl_fail(call, SLIP_UNREACHABLE,
                    "a copy that stages pageable memory cannot be captured");
        copy_by_kernel(call, in, out);
    } else if (is_local(call, in) && is_local(call, out)) {
        sl_assign(call, in, out); /* faster than the driver's copy */
    } else {
        transfer(call, in, out);
    }
}

static void copy(struct call *call, slip_range in, const slip_range *out)
{
    if (failed(call) || !sl_check_range(call, "in", &in) || !sl_check_range(call, "out", out) ||
        !sl_check_writable(call, "out", out) || !sl_check_length(call, "out", out, in.length) ||
        !sl_check_converts(call, "out", &in.type, &out->type))
        return;
    if (!call->exec.on_device && (is_on_device(root_of(&in)) || is_on_device(out)))
        sl_set_backend(call, &sl_device_backend, slip_on(NULL));
    if (failed(call))
        return;
    if (call->exec.on_device)
        copy_on_device(call, &in, out);
    else if (!is_plain(&in, out))
        sl_assign(call, &in, out);
    else if (in.length > 0)
        memmove(out->as.memory.data, in.as.memory.data, size_of(&in));
}

slip_status slip_copy(slip_exec exec, slip_range in, slip_range out)
{
    struct call *call = BEGIN("copy");

    copy(call, in, &out);
    return sl_end(call);
}

slip_status slip_copy_n(slip_exec exec, slip_range in, int64_t n, slip_range out)
{
    struct call *call = BEGIN("copy_n");

    copy(call, sl_first_n(call, "in", &in, n), &out);
    return sl_end(call);
}

slip_status slip_uninitialized_copy(slip_exec exec, slip_range in, slip_range out)
{
    struct call *call = BEGIN("uninitialized_copy");

    copy(call, in, &out);
    return sl_end(call);
}

slip_status slip_uninitialized_copy_n(slip_exec exec, slip_range in, int64_t n, slip_range out)
{
    struct call *call = BEGIN("uninitialized_copy_n");

    copy(call, sl_first_n(call, "in", &in, n), &out);
    return sl_end(call);
}

slip_status slip_get_value(slip_exec exec, slip_range range, int64_t index, slip_range result)
{
    struct call *call = BEGIN("copy");
    slip_range element = sl_element(call, &range, index);

    sl_run(sl_yield_value(call, &result),
           &(struct job){MAP, .bindings = {bind_range(READ, "range", &element, 1, &result.type)},
                         .code.finish = "result[0] = range(0);"});
    return sl_end(call);
}
