/* The helper kernels' two fatbins, which the build leaves on the assembler's include path. */
.section .rodata
.irp name, serial_helpers, programmatic_helpers
    .globl \name
    .hidden \name
    .balign 16
\name:
    .incbin "\name\().fatbin"
.endr

.section .note.GNU-stack, "", @progbits
