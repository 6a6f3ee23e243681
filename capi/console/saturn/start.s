! What runs before main.
    .section .start, "ax"
    .global start
start:
    mov #-16, r0        ! Interrupts off.
    extu.b r0, r0
    ldc r0, sr
    mov.l stack, r15
    mov.l first, r1
    mov.l last, r2
    mov #0, r0
1:  mov.l r0, @-r2
    cmp/hi r1, r2
    bt 1b
    mov.l entry, r0
    jsr @r0
    nop
2:  bra 2b
    nop

    .align 2
stack: .long stack_top
first: .long bss_start
last: .long bss_end
entry: .long _main
