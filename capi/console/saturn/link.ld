MEMORY {
    /* The fast megabyte, less the BIOS's 16 KB and 64 KB of stack. A disc's first file goes here. */
    ram : ORIGIN = 0x06004000, LENGTH = 1M - 80K
}
stack_top = 0x06100000;

PHDRS { code PT_LOAD; data PT_LOAD; }

SECTIONS {
    .text : {
        KEEP(*(.start))
        *(.text .text.*)
    } > ram :code
    .rodata : { *(.rodata .rodata.*) } > ram
    .data : { *(.data .data.*) } > ram :data
    .bss (NOLOAD) : ALIGN(4) { bss_start = .; *(.bss .bss.*) . = ALIGN(4); bss_end = .; } > ram :data
}
