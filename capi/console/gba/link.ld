/* The cartridge gives 16 bits at a time, and slowly. Only the 32 KB inside the processor run Arm
   code at full speed, so what every frame needs goes there. */
MEMORY {
    rom : ORIGIN = 0x08000000, LENGTH = 32M
    /* Less 4 KB for the stack, and what the BIOS keeps. */
    fast_ram : ORIGIN = 0x03000000, LENGTH = 28K - 256
    slow_ram : ORIGIN = 0x02000000, LENGTH = 256K
}
stack_top = 0x03007F00;

SECTIONS {
    .start : { KEEP(*(.start)) } > rom
    .fast : ALIGN(8) {
        fast_start = .;
        /* ossicle's frame. Its sections are named after its modules and functions. */
        *(.text.ossicle_animator_advance .text.ossicle_animator_*matrices)
        *(.text.*animator*advance* .text.*Clock*advance* .text.*Step*travel* .text.*clock*times*)
        *(.text.*Playback*sample* .text.*copy_bones* .text.*call_once*)
        *(.text.*decode*cache*blend* .text.*push_tracks* .text.*read_short* .text.*rebuild_w* .text.*blend_vector*)
        *(.text.*Skeleton*5place17* .text.*blend_bones* .text.*mesh*Projection*)
        /* The example's drawing. */
        *(.text.game_draw .text.measure .text.console_project .text.console_triangle)
        *libgcc.a:_divsi3.o(.text)
        *(.data .data.*)
        . = ALIGN(8);
        fast_end = .;
    } > fast_ram AT > rom
    fast_in_rom = LOADADDR(.fast);
    .text : { *(.text .text.*) } > rom
    .rodata : { *(.rodata .rodata.*) } > rom

    /* With --enable-non-contiguous-regions, a character that is too large goes on to .bss. */
    .fast_bss (NOLOAD) : {
        *(.bss.game_animator .bss.animator_memory)
        . = ALIGN(4);
        fast_bss_end = .;
    } > fast_ram
    .bss (NOLOAD) : { bss_start = .; *(.bss .bss.*) . = ALIGN(4); bss_end = .; } > slow_ram
    /DISCARD/ : { *(.ARM.ex*) }
}
