/* Builds a file into the library as the string sl_NAME. `path` is relative to lib/. */
#pragma once

#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n"                                                               \
            ".globl sl_" #name "\n.hidden sl_" #name "\n"                                          \
            "sl_" #name ": .incbin \"" path "\"\n.byte 0\n"                                        \
            ".popsection");                                                                        \
    extern const char sl_##name[] __attribute__((visibility("hidden")))
