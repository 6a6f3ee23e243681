@ The cartridge's header, and what runs before main. A console also wants the logo that gbafix adds.
    .section .start, "ax"
    .arm
    .global _start
_start:
    b 1f
    .org 0xB2
    .byte 0x96
    .org 0xC0
1:  ldr sp, =stack_top
    ldr r0, =fast_start
    ldr r1, =fast_end
    ldr r2, =fast_in_rom
2:  cmp r0, r1
    ldrlo r3, [r2], #4
    strlo r3, [r0], #4
    blo 2b
    ldr r1, =fast_bss_end
    bl zero
    ldr r0, =bss_start
    ldr r1, =bss_end
    bl zero
    bl main
3:  b 3b

@ Clears from r0 up to r1.
zero:
    mov r3, #0
4:  cmp r0, r1
    strlo r3, [r0], #4
    blo 4b
    bx lr
