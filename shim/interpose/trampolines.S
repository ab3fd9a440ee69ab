/* Every symbol that the object exports: a stub that passes its arguments, whatever their types,
 * to a router written in C. */
#include "driver/raw_call.h"
#include "entry_classes.h"

#ifndef __x86_64__
#error "The trampolines are written for x86-64"
#endif

#define FRAME (CALL_BYTES + 8)

.macro export name
    .globl \name
    .type \name, @function
\name:
.endm

.macro private name
    .globl \name
    .hidden \name
\name:
.endm

.macro save_and_route router
    .cfi_startproc
    sub $FRAME, %rsp
    .cfi_adjust_cfa_offset FRAME
    .set .Lslot, 0
    .irp register, rdi, rsi, rdx, rcx, r8, r9, rax, r11
    mov %\register, .Lslot(%rsp)
    .set .Lslot, .Lslot + 8
    .endr
    lea FRAME(%rsp), %rax
    mov %rax, CALL_STACK(%rsp)
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movups %xmm\n, CALL_VECTORS + 16 * \n(%rsp)
    .endr
    mov %rsp, %rdi
    call \router
    mov %rax, %r11
    test %rax, %rax
    jnz 1f
    mov CALL_RESULT(%rsp), %rax
    .cfi_remember_state
    add $FRAME, %rsp
    .cfi_adjust_cfa_offset -FRAME
    ret
    .cfi_restore_state
1:  .set .Lslot, 0
    .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
    mov .Lslot(%rsp), %\register
    .set .Lslot, .Lslot + 8
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movups CALL_VECTORS + 16 * \n(%rsp), %xmm\n
    .endr
    add $FRAME, %rsp
    .cfi_adjust_cfa_offset -FRAME
    jmp *%r11
    .cfi_endproc
.endm

.text

export dlsym
    save_and_route route_dlsym
export dlopen
    save_and_route route_dlopen
export dlmopen
    save_and_route route_dlmopen
driver_trampoline:
    save_and_route route_driver_call
libc_trampoline:
    save_and_route route_libc_call

private raw_call_invoke
    .cfi_startproc
    sub $(8 * CALL_STACK_WORDS + 8), %rsp
    .cfi_adjust_cfa_offset 8 * CALL_STACK_WORDS + 8
    mov %rdi, %r10
    mov %rsi, %r11
    mov CALL_STACK(%r10), %rax
    .set .Lslot, 0
    .rept CALL_STACK_WORDS
    mov .Lslot + 8(%rax), %rcx
    mov %rcx, .Lslot(%rsp)
    .set .Lslot, .Lslot + 8
    .endr
    .set .Lslot, 0
    .irp register, rdi, rsi, rdx, rcx, r8, r9
    mov .Lslot(%r10), %\register
    .set .Lslot, .Lslot + 8
    .endr
    movups CALL_VECTORS(%r10), %xmm0
    movups CALL_VECTORS + 16(%r10), %xmm1
    call *%r11
    add $(8 * CALL_STACK_WORDS + 8), %rsp
    .cfi_adjust_cfa_offset -(8 * CALL_STACK_WORDS + 8)
    ret
    .cfi_endproc

/* The driver's entry points, TRAMPOLINE_BYTES apart, and their names, one after another.
 *
 * A hot-patching library, such as UCX, overwrites up to 14 bytes with a jump, and copies the
 * instructions that were there. So each stub starts with 15 bytes of an instruction that even the
 * simplest patcher can relocate. No entry point is variadic, so %rax is free. */

.macro driver_stub
    .rept 3
    mov $0, %eax
    .endr
    mov entry_shortcuts + 8 * .Lrow(%rip), %r11
    test %r11, %r11
    jz 1f
    jmp *%r11
1:  mov $.Lrow, %r11d
    jmp driver_trampoline
    .balign TRAMPOLINE_BYTES
    .set .Lrow, .Lrow + 1
.endm

.macro driver_entry name, exported
    .pushsection .rodata
    .asciz "\name"
    .popsection
    .if \exported
    export \name
    .endif
    driver_stub
.endm

.section .rodata
private entry_names
.text
.balign TRAMPOLINE_BYTES
private entry_trampolines
.cfi_startproc
.set .Lrow, 0
#define ENTRY(name, exported, ...) driver_entry name, exported;
#include "entries.def"
.rept SPARE_TRAMPOLINES
    driver_stub
.endr
.cfi_endproc

/* The libc hooks, one stub for each row of observers.def. */

#include "hook_rules.h"

.macro route_hook
    mov $.Lrow, %r11d
    jmp libc_trampoline
    .set .Lrow, .Lrow + 1
.endm

/* Falls through if the target is not resolved yet. */
.macro jump_to_target
    mov libc_targets + 8 * .Lrow(%rip), %r11
    test %r11, %r11
    jz 1f
    jmp *%r11
.endm

.macro hook_on_alert name
export \name
    cmpl $0, libc_alert(%rip)
    jne 1f
    jump_to_target
1:  route_hook
.endm

.macro hook_always name
export \name
    route_hook
.endm

.macro hook_version name, separator, version
export versioned_hook_\@
    .symver versioned_hook_\@, \name\separator\version, remove
    route_hook
.endm

.macro hook_by_number name
export \name
    cmp $SYSTEM_CALL_COUNT, %edi
    jae 2f
    mov %edi, %r10d
    lea system_call_rules(%rip), %r11
    cmpb $0, (%r11, %r10, HOOK_RULE_BYTES)
    jne 1f
2:  jump_to_target
1:  route_hook
.endm

.cfi_startproc
.set .Lrow, 0
#define ON_ALERT(name, ...) hook_on_alert name;
#define ALWAYS(name, ...) hook_always name;
#define BY_NUMBER(name, ...) hook_by_number name;
#define OLD_VERSION(name, version, ...) hook_version name, "@", version;
#define DEFAULT_VERSION(name, version, ...) hook_version name, "@@", version;
#include "libc_hooks.def"
.cfi_endproc

.section .note.GNU-stack, "", @progbits
