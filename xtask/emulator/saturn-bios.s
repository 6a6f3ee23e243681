! Stands in for the Saturn's boot ROM: turns the cache on, copies program.bin to where a disc's
! first file goes, and starts it.
    .long reset, 0x06100000, reset, 0x06100000
    .org 0x400
reset:
    mov.l cache, r1
    mov #0x11, r0
    mov.b r0, @r1
    mov.l from, r1
    mov.l to, r2
    mov.l words, r3
    mov r2, r4
1:  mov.l @r1+, r0
    mov.l r0, @r2
    dt r3
    bf/s 1b
    add #4, r2
    jmp @r4
    nop

    .align 2
cache: .long 0xFFFFFE92
from: .long program
to: .long 0x06004000
words: .long (end - program) / 4
program: .incbin "program.bin"
    .align 2
end: .org 0x80000
