// The command line of a program that holds several benchmarks: PROGRAM CASE.
#pragma once

#include <cstdio>
#include <cstring>
#include <initializer_list>

struct Case {
    const char *name;
    void (*run)();
};

// Runs the case that argv[1] names, and returns the program's exit status.
inline int run_selected_case(int argc, char **argv, std::initializer_list<Case> cases)
{
    for (const Case &entry : cases) {
        if (argc == 2 && std::strcmp(argv[1], entry.name) == 0) {
            entry.run();
            return 0;
        }
    }
    std::fprintf(stderr, "usage: %s CASE\nCASE is one of:\n", argv[0]);
    for (const Case &entry : cases)
        std::fprintf(stderr, "  %s\n", entry.name);
    return 2;
}
