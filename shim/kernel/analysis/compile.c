#include "compile.h"

struct compiler {
    struct workspace *workspace;
    struct compiled_program program;
    VECTOR(const struct atom *) needed_atoms;
    unsigned *slots; /* by atom: not 0 if it is needed, and then its slot once that is assigned */
};

static bool is_dimension(const struct atom *atom)
{
    return atom->kind == ATOM_BLOCK_SIZE || atom->kind == ATOM_GRID_SIZE;
}

static void mark_terms(struct compiler *compiler, const struct form *form)
{
    if (!is_invariant(form))
        fail_analysis(compiler->workspace, "a bound is not launch-invariant");
    charge_work(compiler->workspace, 1 + form->term_count);
    for (size_t index = 0; index < form->term_count; index++) {
        const struct atom *atom = form->terms[index].atom;
        if (!is_dimension(atom) && compiler->slots[atom->index]++ == 0)
            *APPEND(compiler->workspace, compiler->needed_atoms) = atom;
    }
}

/* Marks the atoms that the two forms need. If there are too many, marks none and returns false. */
static bool mark_forms(struct compiler *compiler, const struct form *first,
                       const struct form *second)
{
    constexpr size_t max_count = MAX_SLOT_COUNT - DIMENSION_SLOT_COUNT;
    size_t old_count = compiler->needed_atoms.count;
    mark_terms(compiler, first);
    mark_terms(compiler, second);
    for (size_t index = old_count;
         index < compiler->needed_atoms.count && compiler->needed_atoms.count <= max_count;
         index++) {
        const struct atom *atom = compiler->needed_atoms.items[index];
        for (unsigned operand = 0; operand < get_operand_count(atom->kind); operand++)
            mark_terms(compiler, atom->operands[operand]);
    }
    if (compiler->needed_atoms.count <= max_count)
        return true;
    while (compiler->needed_atoms.count > old_count)
        compiler->slots[compiler->needed_atoms.items[--compiler->needed_atoms.count]->index] = 0;
    return false;
}

static void emit_sum(struct compiler *compiler, const struct form *form)
{
    *APPEND(compiler->workspace, compiler->program.terms) =
        (struct program_term){form->constant, form->term_count};
    for (size_t index = 0; index < form->term_count; index++) {
        const struct atom *atom = form->terms[index].atom;
        unsigned slot = is_dimension(atom)
                            ? 3 * (atom->kind == ATOM_GRID_SIZE) + (unsigned)atom->offset
                            : compiler->slots[atom->index];
        *APPEND(compiler->workspace, compiler->program.terms) =
            (struct program_term){form->terms[index].coefficient, slot};
    }
}

static void emit_atom(struct compiler *compiler, const struct atom *atom)
{
    struct compiled_program *program = &compiler->program;
    unsigned operand_count = get_operand_count(atom->kind);
    compiler->slots[atom->index] =
        DIMENSION_SLOT_COUNT + program->arguments.count + program->steps.count;
    if (atom->kind == ATOM_ARGUMENT) {
        *APPEND(compiler->workspace, program->arguments) =
            (struct program_argument){atom->offset, atom->width / 8};
        return;
    }
    *APPEND(compiler->workspace, program->steps) =
        (struct program_step){atom->kind, operand_count, atom->width, atom->is_signed};
    for (unsigned operand = 0; operand < operand_count; operand++)
        emit_sum(compiler, atom->operands[operand]);
}

/* The arguments come first. Each other atom was created after its operands. */
static void emit_atoms(struct compiler *compiler, const struct algebra *algebra)
{
    for (int pass = 0; pass < 2; pass++) {
        for (size_t index = 0; index < algebra->atoms.count; index++) {
            if (compiler->slots[index] != 0 &&
                (algebra->atoms.items[index]->kind == ATOM_ARGUMENT) == (pass == 0))
                emit_atom(compiler, algebra->atoms.items[index]);
        }
    }
}

struct compiled_program compile_ranges(struct algebra *algebra, struct range_list ranges)
{
    struct compiler compiler = {
        algebra->workspace, .slots = ALLOCATE(algebra->workspace, unsigned, algebra->atoms.count)};
    for (size_t index = 0; index < ranges.count; index++) {
        if (!mark_forms(&compiler, ranges.items[index].base.terms, ranges.items[index].base.terms))
            fail_analysis(algebra->workspace, "the kernel's addresses are too complex");
    }
    for (size_t index = 0; index < ranges.count; index++) {
        struct bound_pair bounds = ranges.items[index].bounds;
        bool has_bounds =
            bounds.upper && bounds.negated && mark_forms(&compiler, bounds.upper, bounds.negated);
        *APPEND(algebra->workspace, compiler.program.ranges) =
            (struct program_range){ranges.items[index].base.bias, has_bounds};
    }
    emit_atoms(&compiler, algebra);
    for (size_t index = 0; index < ranges.count; index++) {
        emit_sum(&compiler, ranges.items[index].base.terms);
        if (compiler.program.ranges.items[index].has_bounds) {
            emit_sum(&compiler, ranges.items[index].bounds.upper);
            emit_sum(&compiler, ranges.items[index].bounds.negated);
        }
    }
    return compiler.program;
}
