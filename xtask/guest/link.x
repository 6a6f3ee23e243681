/* The emulator loads each segment in place and calls `main`. Inputs follow the first megabyte. */
MEMORY {
  FLASH : ORIGIN = 0x10000000, LENGTH = 1M
  RAM : ORIGIN = 0x20000000, LENGTH = 264K
}

ENTRY(main)

SECTIONS {
  .text : { *(.text .text.*) } > FLASH
  .rodata : { *(.rodata .rodata.*) } > FLASH
  .data : { *(.data .data.*) } > RAM
  .bss : { *(.bss .bss.*) } > RAM
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.*) }
}
