MEMORY {
    /* Less 64 KB for the BIOS, and as much for the stack. The header is not loaded. */
    ram : ORIGIN = 0x80010000 - 2K, LENGTH = 2M - 128K
}
stack_top = 0x801FFF00;

SECTIONS {
    .header : { KEEP(*(.header)) } > ram
    load_start = .;
    .text : {
        KEEP(*(.start))
        *(.text .text.*)
    } > ram
    .rodata : { *(.rodata .rodata.*) } > ram
    .data : { *(.data .data.*) . = ALIGN(2K); } > ram
    load_size = . - load_start;
    .bss (NOLOAD) : { bss_start = .; *(.bss .bss.*) . = ALIGN(4); bss_end = .; } > ram
    /DISCARD/ : { *(.MIPS.abiflags .reginfo .note* .eh_frame*) }
}
