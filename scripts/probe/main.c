#include <stdio.h>
#include <string.h>

#include "probe.h"

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "driver") == 0) {
        probe_driver();
    } else if (argc == 2 && strcmp(argv[1], "gpus") == 0) {
        probe_gpus();
    } else if (argc == 3 && strcmp(argv[1], "file") == 0) {
        probe_file(argv[2]);
    } else {
        fputs("usage: slipstream-probe driver | gpus | file PATH\n", stderr);
        return 2;
    }
    return 0;
}
