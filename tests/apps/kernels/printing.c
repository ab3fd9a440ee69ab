/* A module of its own, because the driver tells only whether a whole module prints. */
#include "portable.h"

USES_PRINT();

#define TEXT_25 "abcdefghijklmnopqrstuvwxy"
#define TEXT_125 TEXT_25 TEXT_25 TEXT_25 TEXT_25 TEXT_25

KERNEL(print_lines, (int, round), (int, lines))
{
    for (int line = 0; THREAD == 0 && line < lines; line++)
        PRINT("kernel %d.%d " TEXT_125 TEXT_125 "\n", round, line);
}

KERNEL(fill_silently, (int *, out), (int, value))
{
    out[THREAD] = value;
}
