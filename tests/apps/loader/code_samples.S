/* Machine code for the scan of host code. SAMPLE names the macro to assemble. None of it runs. */

.macro function body:vararg
    .cfi_startproc
    \body
    ret
    .cfi_endproc
.endm

/* Code that bypasses libc */

.macro cycle_counter
    function rdtsc
.endm

.macro ordered_cycle_counter
    function rdtscp
.endm

.macro performance_counter
    function rdpmc
.endm

.macro legacy_system_call
    function int $0x80
.endm

.macro system_call number
    mov $\number, %eax
    syscall
.endm

.macro inline_write
    function system_call 1
.endm

/* The number is that of write or of gettid. */
.macro conditional_write
    .cfi_startproc
    mov $1, %eax
    test %edi, %edi
    jz 1f
    mov $186, %eax
1:  syscall
    ret
    .cfi_endproc
.endm

/* The second iteration makes another call than the first. */
.macro write_in_loop
    .cfi_startproc
    mov $186, %r8d
1:  mov %r8, %rax
    syscall
    mov %rdx, %r8
    jmp 1b
    .cfi_endproc
.endm

.macro no_unwind_information
    function nop
    rdtsc
    ret
.endm

.macro after_large_code
    large_code
    cycle_counter
.endm

.macro go_note
    function nop
    .section .note.go.buildid, "a", @note
    .balign 4
    .long 4, 4, 4
    .ascii "Go\0\0", "none"
.endm

/* Code that does not */

.macro large_code
    .cfi_startproc
    .fill 6 << 20, 1, 0x90
    ret
    .cfi_endproc
.endm

.macro similar_bytes
    .cfi_startproc
    mov $0x310f, %eax
    movabs $0xf9010f050f330f00, %rax
    lea 0x80cd(%rax, %rbx, 2), %rcx
    cmp $0x0f, %al
    xor %eax, %eax
    vpalignr $0x0f, %ymm1, %ymm2, %ymm3
    add $0x1234, %eax
    vpternlogd $0x0f, 64(%rax), %zmm1, %zmm2
    xor (%rax), %eax
    testw $0x050f, (%rax)
    ret
    .cfi_endproc
.endm

/* Linked with -z noseparate-code, which puts the data in the executable segment. */
.macro similar_data
    function nop
    .section .rodata
    .fill 32, 1, 0x90
    rdtsc
.endm

.macro harmless_system_calls
    function system_call 186 /* gettid */
    .cfi_startproc
    mov $202, %r8d /* futex */
    jmp 2f
    .balign 16
1:  xor %r10d, %r10d
    mov %r8, %rax
    syscall
2:  cmpl $0, (%rdi)
    jne 1b
    ret
    .cfi_endproc
.endm

.text
SAMPLE

.section .note.GNU-stack, "", @progbits
