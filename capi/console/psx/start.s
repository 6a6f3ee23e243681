# The header of a PS-X EXE, and what runs before main.
    .section .header, "a"
    .ascii "PS-X EXE"
    .org 0x10
    .word _start, 0, load_start, load_size
    .org 0x30
    .word stack_top
    .org 0x800

    .section .start, "ax"
    .global _start
_start:
    la $sp, stack_top
    li $t0, 0x40000000  # The GTE on, and interrupts off.
    mtc0 $t0, $12
    la $t0, bss_start
    la $t1, bss_end
1:  sw $zero, 0($t0)
    addiu $t0, 4
    bne $t0, $t1, 1b
    jal main
2:  b 2b
