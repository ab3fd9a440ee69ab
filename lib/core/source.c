#include "source.h"

#include "embedded.h"
#include "types.h"

#include <stdio.h>

EMBED(order, "core/order.h");
EMBED(item, "core/item.h");

#define PRINT(...) sl_text_print(source, __VA_ARGS__)

static const char *or_nothing(const char *text)
{
    return text ? text : "";
}

static bool is_first_of_its_struct(const struct plan *plan, int k)
{
    const slip_type *type = plan->nodes[k].type;

    if (!type || !is_struct(type))
        return false;
    while (k-- > 0)
        if (plan->nodes[k].type && sl_same_type(plan->nodes[k].type, type))
            return false;
    return true;
}

/* The macro keeps a caller's struct name from meeting the primitives' names. */
static void write_struct(struct text *source, const slip_type *type)
{
    const char *name = type->name;

    PRINT("#define %s slip_struct_%s\n", name, name);
    PRINT("#line 1 \"struct\"\ntypedef struct %s %s %s;\n", name, type->members, name);
    PRINT("static_assert(sizeof(%s) == %d && alignof(%s) == %d, \"%s has another layout\");\n",
          name, type->size, name, type->alignment, name);
}

static void write_types(struct text *source, const struct plan *plan)
{
    const slip_type *sum = plan->job->sum.type;

    for (int k = 0; k < plan->node_count; k++) {
        if (is_first_of_its_struct(plan, k))
            write_struct(source, plan->nodes[k].type);
        if (plan->nodes[k].type)
            PRINT("typedef %s slip_t%d;\n", sl_type_name(plan->nodes[k].type), k);
    }
    PRINT("typedef %s slip_result;\n", sl_type_name(plan->result_type));
    PRINT("typedef %s slip_summand;\n", sum ? sl_type_name(sum) : "int");
}

static void write_arguments(struct text *source, const struct plan *plan)
{
    PRINT("typedef struct {\nalignas(16) " EXPANDED(COMMON_ARGUMENTS) "\n");
    for (int k = 0; k < plan->node_count; k++) {
        const struct node *node = &plan->nodes[k];

        if (node->kind == NODE_FIELD || node->kind == NODE_POINTER)
            PRINT("alignas(%zu) slip_t%d %sslip_f%d;\n", field_alignment(node), k,
                  node->kind == NODE_POINTER ? "*" : "", k);
    }
    PRINT("} slip_arguments;\n");
}

/* If the text starts with the "(name)" or "(struct name)" of a compound literal, finds the name and
 * returns the literal's brace. */
static const char *literal_at(const char *text, char name[256])
{
    int end = 0;

#define NAME_AND_BRACE "%255[A-Za-z0-9_] ) {%n"
    bool has_name =
        *text == '(' && (sscanf(text, "( struct%*[ ]" NAME_AND_BRACE, name, &end) == 1 ||
                         sscanf(text, "( " NAME_AND_BRACE, name, &end) == 1);

    return has_name && end ? text + end - 1 : NULL;
}

/* NVRTC takes C++, in which (name){...} is spelled name{...}. */
static void write_expression(struct text *source, const char *text, bool for_device)
{
    char name[256];

    for (; *text; text++) {
        const char *brace = for_device ? literal_at(text, name) : NULL;

        if (brace) {
            PRINT(" %s", name);
            text = brace;
        }
        sl_text_append(source, text, 1);
    }
}

static void write_operator(struct text *source, const struct plan *plan, int k, bool for_device)
{
    const struct node *op = &plan->nodes[k];
    int operand = k - op->operands;

    PRINT("SLIP_FUNCTION slip_t%d slip_op%d(const slip_arguments *slip_a", k, k);
    for (char name = 'x'; plan->nodes[operand].kind == NODE_PARAMETER; operand++, name++)
        PRINT(", slip_t%d %c", operand, name);
    PRINT(") {\n#line 1 \"captures\"\n");
    for (; operand < k; operand++)
        PRINT("slip_t%d %sconst %s = slip_a->slip_f%d;\n", operand,
              plan->nodes[operand].kind == NODE_POINTER ? "*" : "", plan->nodes[operand].text,
              operand);
    PRINT("%s(\n#line 1 \"expression\"\n", op->role == MUTATOR ? "(void)" : "return");
    write_expression(source, op->text, for_device);
    PRINT("\n);%s\n}\n", op->role == MUTATOR ? " return x;" : "");
}

static void write_callers_code(struct text *source, const struct plan *plan, bool for_device)
{
    write_types(source, plan);
    write_arguments(source, plan);
    for (int k = 0; k < plan->node_count; k++)
        if (plan->nodes[k].kind == NODE_OPERATOR)
            write_operator(source, plan, k, for_device);
    for (int k = 0; k < plan->node_count; k++)
        if (is_first_of_its_struct(plan, k))
            PRINT("#undef %s\n", plan->nodes[k].type->name);
    PRINT("#line 1 \"library\"\n");
}

/* Integers count modulo 2^64, which leaves the right low bits without a signed overflow. */
static void write_counting(struct text *source, const struct plan *plan, int k)
{
    if (is_floating(plan->nodes[k].type))
        PRINT("(a->slip_f%d + (slip_t%d)a->slip_f%d * (slip_t%d)", k - 3, k, k - 2, k);
    else
        PRINT("(slip_t%d)((uint64_t)a->slip_f%d + (uint64_t)(int64_t)a->slip_f%d * ", k, k - 3,
              k - 2);
    PRINT("(a->slip_f%d + (i)))\n", k - 1);
}

static int source_of(const struct plan *plan, int transformed)
{
    return transformed - 2 - plan->nodes[transformed - 1].operands;
}

/* Defines slip_atK(i), the element of range node K. */
static void write_element(struct text *source, const struct plan *plan, int k)
{
    const struct node *node = &plan->nodes[k];

    PRINT("#define slip_at%d(i) ", k);
    if (node->kind == NODE_ARRAY && node->is_aligned)
        PRINT("((slip_t%d *)__builtin_assume_aligned(a->slip_f%d, 16))[i]\n", k, k - 1);
    else if (node->kind == NODE_ARRAY)
        PRINT("a->slip_f%d[i]\n", k - 1);
    else if (node->kind == NODE_STRIDED)
        PRINT("a->slip_f%d[(i) * a->slip_f%d]\n", k - 2, k - 1);
    else if (node->kind == NODE_CONSTANT)
        PRINT("a->slip_f%d\n", k - 1);
    else if (node->kind == NODE_COUNTING)
        write_counting(source, plan, k);
    else
        PRINT("slip_op%d(a, slip_at%d(i))\n", k - 1, source_of(plan, k));
}

/* Defines NAME_address(i): in the array that range K is or is computed from, if any. */
static void write_address(struct text *source, const struct plan *plan, const char *name, int k)
{
    while (plan->nodes[k].kind == NODE_TRANSFORMED)
        k = source_of(plan, k);
    if (plan->nodes[k].kind == NODE_ARRAY)
        PRINT("#define %s_address(i) &slip_at%d(i)\n", name, k);
    else
        PRINT("#define %s_address(i) (const char *)0\n", name);
}

static void write_binding(struct text *source, const struct plan *plan, int k)
{
    const char *name = plan->nodes[k].text;
    enum role role = plan->nodes[k].role;

    if (role == OPERATOR || role == MUTATOR) {
        PRINT("#define %s(...) slip_op%d(a, ##__VA_ARGS__)\n", name, k - 1);
        return;
    }
    PRINT("#define HAS_%s\ntypedef slip_t%d %s_t;\n", name, role == VALUE ? k - 1 : k - 2, name);
    if (role == VALUE) {
        PRINT("#define %s (a->slip_f%d)\n", name, k - 1);
        return;
    }
    PRINT("#define %s(i) slip_at%d(i)\n", name, k - 2);
    PRINT("#define %s_length (a->slip_f%d)\n", name, k - 1);
    write_address(source, plan, name, k - 2);
    if (is_written(role))
        PRINT("#define set_%s(i, value) (%s(i) = (value))\n", name, name);
}

/* Defines LIST(X) as X(name, whether it is an aligned array) for each binding in the role. */
static void write_list(struct text *source, const struct plan *plan, const char *list,
                       enum role role)
{
    PRINT("#define %s(X)", list);
    for (int k = 0; k < plan->node_count; k++)
        if (plan->nodes[k].kind == NODE_BINDING && plan->nodes[k].role == role)
            PRINT(" X(%s, %d)", plan->nodes[k].text, plan->nodes[k - 2].is_aligned);
    PRINT("\n");
}

static void write_bindings(struct text *source, const struct plan *plan)
{
    for (int k = 0; k < plan->node_count; k++) {
        enum node_kind kind = plan->nodes[k].kind;

        if (kind >= NODE_ARRAY && kind <= NODE_TRANSFORMED)
            write_element(source, plan, k);
        else if (kind == NODE_BINDING)
            write_binding(source, plan, k);
    }
    write_list(source, plan, "STREAMED_INPUTS", STREAM_IN);
    write_list(source, plan, "PAIRED_INPUTS", PAIRED_IN);
    write_list(source, plan, "STREAMED_OUTPUTS", STREAM_OUT);
}

static void write_constants(struct text *source, const struct plan *plan)
{
    const struct job *job = plan->job;

    PRINT("typedef %s index_t;\n", plan->is_wide ? "int64_t" : "int32_t");
    PRINT("#define THREADS %d\n#define ROWS %d\n#define WIDTH %d\n", plan->shape.threads,
          plan->shape.rows, plan->shape.width);
    PRINT("#define SPLITS_FIRST %d\n#define IS_PARALLEL %d\n", plan->shape.splits_first,
          plan->shape.is_parallel);
    PRINT("#define SUM_VALUES %d\n#define SUM_INDEXES %d\n", job->sum.values, job->sum.indexes);
    PRINT("#define SUM_SIZE %d\n#define SIDE %d\n", summed_size(job), job->looks_ahead ? 1 : -1);
    PRINT("#define RESULTS %d\n#define IN_PLACE %d\n#define IS_DRY %d\n", plan->result_count,
          job->in_place, job->is_dry);
#define FLAG(name) PRINT("#define " #name " %d\n", (job->merge & (name)) != 0)
    FLAG(MERGE_PAIRS);
    FLAG(MERGE_LEFT_ONLY);
    FLAG(MERGE_RIGHT_ONLY);
    FLAG(MERGE_MATCHED);
    FLAG(MERGE_RUNS);
#undef FLAG
}

static void write_statements(struct text *source, const struct statements *code)
{
    PRINT("#define MEMBERS %s\n#define COMPUTE %s\n#define COMBINE %s\n", or_nothing(code->members),
          or_nothing(code->compute), or_nothing(code->combine));
    PRINT("#define EMIT %s\n#define FINISH %s\n", or_nothing(code->emit), or_nothing(code->finish));
    if (code->stop)
        PRINT("#define STOP (%s)\n", code->stop);
    PRINT("%s\n", or_nothing(code->helpers));
}

void sl_write_source(struct text *source, const struct plan *plan, const struct dialect *dialect)
{
    PRINT("%s%s", dialect->prelude, sl_order);
    write_callers_code(source, plan, dialect->is_cpp);
    write_constants(source, plan);
    write_bindings(source, plan);
    write_statements(source, &plan->job->code);
    PRINT("%s", sl_item);
    dialect->write_primitive(source, plan->job->primitive);
}
