#include "plan.h"

#include "check.h"
#include "types.h"

#include <string.h>

/* Leaves room for the sums of indexes that kernels form. */
#define LONGEST_NARROW ((int64_t)1 << 30)

static const slip_type int64_type = {.kind = SLIP_I64, .size = 8, .alignment = 8};
static const slip_type bool_type = {.kind = SLIP_BOOL, .size = 1, .alignment = 1};

static bool overflow(struct call *call)
{
    return sl_fail(call, SLIP_BAD_ARGUMENT, "the captures and values exceed a kernel's arguments");
}

static bool add_node(struct call *call, struct plan *plan, struct node node)
{
    if (plan->node_count == MAX_NODES)
        return overflow(call);
    plan->nodes[plan->node_count++] = node;
    return true;
}

static bool add_field(struct call *call, struct plan *plan, struct node node, const void *bytes)
{
    size_t size = node.kind == NODE_POINTER ? sizeof(void *) : node.type->size;
    size_t offset = round_up(plan->fields_size, field_alignment(&node));
    size_t end = round_up(offset + size, 8);

    if (end > sizeof plan->arguments.fields)
        return overflow(call);
    memset(plan->arguments.fields + plan->fields_size, 0, end - plan->fields_size);
    memcpy(plan->arguments.fields + offset, bytes, size);
    plan->fields_size = end;
    return add_node(call, plan, node);
}

static bool add_number(struct call *call, struct plan *plan, int64_t number)
{
    return add_field(call, plan, (struct node){NODE_FIELD, .type = &int64_type}, &number);
}

static bool add_value(struct call *call, struct plan *plan, const slip_value *value,
                      const char *name)
{
    struct node node = {NODE_FIELD, .type = &value->type, .text = name};

    if (!value->is_pointer)
        return add_field(call, plan, node,
                         is_struct(&value->type) ? value->as.address : value->as.bytes);
    node.kind = NODE_POINTER;
    return (!value->as.address || sl_check_reach(call, name, value->as.address)) &&
           add_field(call, plan, node, &value->as.address);
}

static bool add_parameter(struct call *call, struct plan *plan, const char *name,
                          const slip_type *type)
{
    return !type || (sl_check_type(call, name, type) &&
                     add_node(call, plan, (struct node){NODE_PARAMETER, .type = type}));
}

static bool add_operator(struct call *call, struct plan *plan, const struct binding *use)
{
    const slip_op *op = use->thing;
    const slip_type *yields = use->other ? use->other : &bool_type;
    int first = plan->node_count;

    if (!sl_check_type(call, use->name, yields) || !add_parameter(call, plan, use->name, use->x) ||
        !add_parameter(call, plan, use->name, use->y))
        return false;
    for (int i = 0; i < op->capture_count; i++)
        if (!add_value(call, plan, &op->captures[i].value, op->captures[i].name))
            return false;
    return add_node(call, plan,
                    (struct node){NODE_OPERATOR, use->role, plan->node_count - first,
                                  .type = yields, .text = op->expression});
}

static bool add_memory(struct call *call, struct plan *plan, const struct binding *binding,
                       const slip_range *range, int64_t skipped)
{
    void *data = sl_element_address(range, skipped);
    struct node node = {NODE_POINTER, .type = &range->type};

    if ((range->length && !sl_check_reach(call, binding->name, range->as.memory.data)) ||
        !add_field(call, plan, node, &data))
        return false;
    if (!is_contiguous(range)) {
        node.kind = NODE_STRIDED;
        return add_number(call, plan, range->as.memory.stride) && add_node(call, plan, node);
    }
    node.kind = NODE_ARRAY;
    node.is_aligned =
        call->exec.on_device && is_streamed(binding->role) && (uintptr_t)data % 16 == 0;
    return add_node(call, plan, node);
}

/* Slices of the ranges that are computed from this one have skipped some of its elements. */
static bool add_range(struct call *call, struct plan *plan, const struct binding *binding,
                      const slip_range *range, int64_t skipped)
{
    struct node node = {.type = &range->type};

    if (range->length > LONGEST_NARROW)
        plan->is_wide = true;
    if (range->kind == SLIP_IN_MEMORY)
        return add_memory(call, plan, binding, range, skipped);
    if (range->kind == SLIP_CONSTANT) {
        node.kind = NODE_CONSTANT;
        return add_value(call, plan, &range->as.constant, NULL) && add_node(call, plan, node);
    }
    if (range->kind == SLIP_COUNTING) {
        node.kind = NODE_COUNTING;
        return add_value(call, plan, &range->as.counting.first, NULL) &&
               add_value(call, plan, &range->as.counting.step, NULL) &&
               add_number(call, plan, skipped + range->start) && add_node(call, plan, node);
    }

    const slip_range *source = range->as.transformed.source;
    struct binding op =
        applies(binding->name, &range->as.transformed.op, &range->type, &source->type, NULL);

    node.kind = NODE_TRANSFORMED;
    return add_range(call, plan, binding, source, skipped + range->start) &&
           add_operator(call, plan, &op) && add_node(call, plan, node);
}

static bool add_bound_range(struct call *call, struct plan *plan, const struct binding *binding)
{
    const slip_range *range = binding->thing;
    const char *name = binding->name;

    return sl_check_range(call, name, range) &&
           (!is_written(binding->role) || sl_check_writable(call, name, range)) &&
           sl_check_length(call, name, range,
                           is_streamed(binding->role) ? plan->job->length : binding->length) &&
           (!binding->other || sl_check_converts(call, name, &range->type, binding->other)) &&
           add_range(call, plan, binding, range, 0) && add_number(call, plan, range->length);
}

static bool add_bound_value(struct call *call, struct plan *plan, const struct binding *binding)
{
    const slip_value *value = binding->thing;

    return sl_check_value(call, binding->name, value) &&
           (!binding->other ||
            sl_check_converts(call, binding->name, &value->type, binding->other)) &&
           add_value(call, plan, value, NULL);
}

static bool add_binding(struct call *call, struct plan *plan, const struct binding *binding)
{
    bool added;

    if (is_range_role(binding->role))
        added = add_bound_range(call, plan, binding);
    else if (binding->role == VALUE)
        added = add_bound_value(call, plan, binding);
    else
        added =
            sl_check_op(call, binding->name, binding->thing) && add_operator(call, plan, binding);
    return added &&
           add_node(call, plan, (struct node){NODE_BINDING, binding->role, .text = binding->name});
}

static void aim_result(const struct call *call, struct plan *plan)
{
    bool yields = plan->job->code.finish;

    plan->result_type = yields ? &call->result.type : &int64_type;
    plan->result_count = yields ? call->result.count : 0;
    plan->arguments.result = yields ? call->result.address : NULL;
}

bool sl_plan(struct call *call, const struct job *job, struct plan *plan)
{
    plan->job = job;
    plan->shape = (struct shape){0};
    plan->is_wide = !call->exec.on_device || job->length > LONGEST_NARROW;
    plan->node_count = 0;
    plan->fields_size = 0;
    memset(&plan->arguments, 0, offsetof(struct arguments, fields));
    plan->arguments.n = job->length;
    plan->arguments.run = job->run;
    aim_result(call, plan);
    for (const struct binding *binding = job->bindings; binding < job->bindings + MAX_BINDINGS;
         binding++)
        if (binding->thing && !add_binding(call, plan, binding))
            return false;
    /* A kernel's arguments end at a multiple of 16 bytes. */
    memset(plan->arguments.fields + plan->fields_size, 0, plan->fields_size % 16);
    return true;
}
