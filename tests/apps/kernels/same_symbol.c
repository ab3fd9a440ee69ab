/* A kernel with the name and arguments of one in basic.c, and a different effect. */
#include "portable.h"

KERNEL(mix, (unsigned *, cells), (unsigned, operand))
{
    cells[THREAD] = MIXED(cells[THREAD], ~operand);
}
