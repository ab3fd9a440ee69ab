#include "scope.h"

#include "summary.h"

constexpr size_t MAX_REGISTER_COUNT = 500'000;
constexpr int64_t WARP_SIZE = 32;

struct declaration {
    struct declaration *next;
    struct bytes name;
    uint32_t count;
    struct operand operand;
};

struct label_reference {
    struct label label;
    const struct scope *scope;
    struct bytes name;
};

uint32_t create_registers(struct name_resolver *resolver, uint64_t count, unsigned width)
{
    size_t first = resolver->code->register_widths.count;
    if (count > MAX_REGISTER_COUNT - first)
        fail_analysis(resolver->workspace, "the kernel has too many registers");
    while (count-- > 0)
        *APPEND(resolver->workspace, resolver->code->register_widths) = width;
    return first;
}

struct object *create_object(struct name_resolver *resolver, enum variable_kind kind,
                             struct bytes name)
{
    static const enum object_kind kinds[] = {
        [VARIABLE_GLOBAL] = OBJECT_GLOBAL,   [VARIABLE_CONSTANT] = OBJECT_GLOBAL,
        [VARIABLE_MANAGED] = OBJECT_MANAGED, [VARIABLE_SHARED] = OBJECT_SHARED,
        [VARIABLE_LOCAL] = OBJECT_PRIVATE,
    };
    struct object *object = ALLOCATE(resolver->workspace, struct object, 1);
    *object = (struct object){kinds[kind], resolver->code->objects.count, .name = name};
    *APPEND(resolver->workspace, resolver->code->objects) = object;
    return object;
}

void declare_name(struct name_resolver *resolver, struct scope *scope, struct bytes name,
                  uint32_t count, struct operand operand)
{
    struct declaration *declaration = ALLOCATE(resolver->workspace, struct declaration, 1);
    *declaration = (struct declaration){scope->declarations, name, count, operand};
    scope->declarations = declaration;
}

/* Returns whether `declaration` declares `name`, and then which of its registers that is. */
static bool match_declaration(const struct declaration *declaration, struct bytes name,
                              uint32_t *number)
{
    size_t prefix_size = declaration->name.size;
    *number = 0;
    if (declaration->count == 0)
        return equals_bytes(declaration->name, name);
    if (name.size <= prefix_size || name.size - prefix_size > 7)
        return false;
    for (size_t offset = prefix_size; offset < name.size; offset++) {
        unsigned digit = name.data[offset] - '0';
        if (digit > 9)
            return false;
        *number = 10 * *number + digit;
    }
    for (size_t offset = 0; offset < prefix_size; offset++) {
        if (name.data[offset] != declaration->name.data[offset])
            return false;
    }
    return *number < declaration->count;
}

static bool find_declaration(struct name_resolver *resolver, const struct scope *scope,
                             struct bytes name, struct operand *operand)
{
    size_t step_count = 0;
    for (; scope; scope = scope->parent, step_count++) {
        for (const struct declaration *entry = scope->declarations; entry; entry = entry->next) {
            uint32_t number;
            step_count++;
            if (!match_declaration(entry, name, &number))
                continue;
            charge_work(resolver->workspace, step_count);
            *operand = entry->operand;
            operand->index += number;
            return true;
        }
    }
    charge_work(resolver->workspace, step_count);
    return false;
}

static bool has_prefix(struct bytes name, const char *prefix)
{
    return name.size >= strlen(prefix) && memcmp(name.data, prefix, strlen(prefix)) == 0;
}

static bool find_launch_register(struct bytes name, struct operand *operand)
{
    static const char *const prefixes[] = {"%tid.", "%ctaid.", "%ntid.", "%nctaid."};
    unsigned axis = name.data[name.size - 1] - 'x';
    for (unsigned index = 0; index < sizeof prefixes / sizeof *prefixes && axis < 3; index++) {
        if (name.size == strlen(prefixes[index]) + 1 && has_prefix(name, prefixes[index])) {
            *operand = (struct operand){OPERAND_THREAD_INDEX + index, .index = axis};
            return true;
        }
    }
    return false;
}

/* Returns whether `name` is a special register whose value is not modeled. */
static bool is_opaque_register(struct bytes name)
{
    static const char *const prefixes[] = {
        "%warpid",
        "%nwarpid",
        "%smid",
        "%nsmid",
        "%lanemask_",
        "%pm",
        "%envreg",
        "%cluster",
        "%nclusterid",
        "%is_explicit_cluster",
        "%total_smem_size",
        "%dynamic_smem_size",
        "%aggr_smem_size",
        "%reserved_smem_offset",
    };
    for (size_t index = 0; index < sizeof prefixes / sizeof *prefixes; index++) {
        if (has_prefix(name, prefixes[index]))
            return true;
    }
    return false;
}

static bool find_special_register(struct name_resolver *resolver, struct bytes name,
                                  struct operand *operand)
{
    *operand = (struct operand){};
    if (find_launch_register(name, operand))
        return true;
    if (equals_string(name, "%laneid"))
        operand->kind = OPERAND_LANE_INDEX;
    else if (equals_string(name, "WARP_SZ"))
        *operand = (struct operand){OPERAND_CONSTANT, .offset = WARP_SIZE};
    else if (has_prefix(name, "%clock") || has_prefix(name, "%globaltimer"))
        operand->is_clock = true;
    else if (equals_string(name, "%gridid") || equals_string(name, "%current_graph_exec"))
        resolver->code->flags |= SUMMARY_READS_GRID_ID;
    else
        return equals_string(name, "_") || is_opaque_register(name);
    return true;
}

static bool find_module_variable(struct name_resolver *resolver, struct bytes name,
                                 struct operand *operand)
{
    const unsigned *kind = name_table_find(&resolver->index->variables, name);
    if (!kind)
        return false;
    struct operand *known_operand =
        map_insert(resolver->workspace, &resolver->module_objects, nullptr, name, sizeof *operand);
    if (known_operand->kind != OPERAND_OBJECT)
        *known_operand =
            (struct operand){OPERAND_OBJECT, .index = create_object(resolver, *kind, name)->index};
    *operand = *known_operand;
    return true;
}

struct operand resolve_name(struct name_resolver *resolver, const struct scope *scope,
                            struct bytes name)
{
    struct operand operand;
    if (find_declaration(resolver, scope, name, &operand) ||
        find_module_variable(resolver, name, &operand) ||
        find_special_register(resolver, name, &operand))
        return operand;
    if (!name_table_find(&resolver->index->functions_by_name, name))
        fail_with_name(resolver->workspace, "unknown name", name);
    return (struct operand){.kind = OPERAND_UNKNOWN};
}

void define_label(struct name_resolver *resolver, const struct scope *scope, struct bytes name)
{
    struct label *label =
        map_insert(resolver->workspace, &resolver->labels, scope, name, sizeof *label);
    if (label->instruction_index != 0)
        fail_with_name(resolver->workspace, "duplicate label", name);
    label->instruction_index = resolver->code->instructions.count;
}

const struct label *reference_label(struct name_resolver *resolver, const struct scope *scope,
                                    struct bytes name)
{
    struct label_reference *reference = ALLOCATE(resolver->workspace, struct label_reference, 1);
    *reference = (struct label_reference){.scope = scope, .name = name};
    *APPEND(resolver->workspace, resolver->label_references) = reference;
    return &reference->label;
}

void resolve_labels(struct name_resolver *resolver)
{
    for (size_t index = 0; index < resolver->label_references.count; index++) {
        struct label_reference *reference = resolver->label_references.items[index];
        const struct label *label = nullptr;
        for (const struct scope *scope = reference->scope; scope && !label; scope = scope->parent) {
            charge_work(resolver->workspace, 4);
            label = map_find(resolver->workspace, &resolver->labels, scope, reference->name);
        }
        if (!label)
            fail_with_name(resolver->workspace, "undefined label", reference->name);
        reference->label = *label;
    }
}
