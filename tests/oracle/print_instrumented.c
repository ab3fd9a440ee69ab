/* Prints the instrumented PTX of a fatbin or a PTX file. */
#include "harness/check.h"
#include "instrument.h"
#include "ptx_image.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: print_instrumented FILE\n", stderr);
        return EXIT_MISUSED;
    }
    struct ptx_image image = read_ptx_image(argv[1]);
    char *text = instrument_ptx(image.text);
    fputs(text, stdout);
    free(text);
    free_ptx_image(image);
    return EXIT_SUCCESS;
}
