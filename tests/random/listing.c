/* A program as text. */
#include <stdio.h>

#include "program.h"

#define AS_TEXT(name) #name,
static const char *const actions[] = {ACTIONS(AS_TEXT)}, *const remedies[] = {REMEDIES(AS_TEXT)};
static const char *const memories[] = {MEMORIES(AS_TEXT)}, *const places[] = {PLACES(AS_TEXT)};

static void list_step(const struct program *program, const struct step *step)
{
    printf("    %s on %s: to %s %d, from %s %d, form %u, ordered by %s", actions[step->action],
           places[step->place], memories[program->memories[step->to]], step->to,
           memories[program->memories[step->from]], step->from, step->form, remedies[step->remedy]);
    if (step->peer_offset)
        printf(", with context +%u", step->peer_offset);
    putchar('\n');
}

void list_program(const struct program *program)
{
    printf("program %u%s%s\n", program->seed,
           program->kernels_reach_host ? ", kernels reach the host" : "",
           program->is_witnessed ? ", witnessed" : "");
    for (const struct loop *loop = program->loops; loop < program->loops + program->loop_count;
         loop++) {
        printf("  %u times", loop->repeats);
        if (options.context_count > 1)
            printf(", %s context %u", loop->rotates ? "rotating from" : "in", loop->context_index);
        printf("%s%s%s\n", loop->on_helper ? ", on the helper" : "",
               loop->rests ? ", after a rest" : "",
               loop->waits_always ? ", waiting after each launch" : "");
        for (int i = 0; i < loop->step_count; i++)
            list_step(program, &loop->steps[i]);
    }
    puts("  check every buffer");
}
