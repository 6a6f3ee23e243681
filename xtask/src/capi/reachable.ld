/* Keeps all that a program could reach through the library's exports. */
SECTIONS {
    .text 0x10000 : { KEEP(*(.text.ossicle_*)) *(.text .text.*) }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
}
