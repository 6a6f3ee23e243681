/* Runs a frame's code from RAM. Include it at the end of memory.x, and cortex-m-rt copies it there
   with .data. Each function has a section of its own, with its crate in the name. */
SECTIONS {
  /* `AT > FLASH` could pad flash otherwise than RAM, and the copy would be askew. */
  .ram_code : AT(LOADADDR(.data) + ADDR(.ram_code) - ADDR(.data)) {
    /* ossicle, its tables, and what it calls. */
    *(.text.*ossicle* .rodata.*ossicle* .text.*core*)
    *libcompiler_builtins*:*(.text .text.*)
    /* Your own crates. */
    *(.text.*renderer* .rodata.*renderer* .text.*puppet* .text.*servos* .text.*firmware_demo*)
    *(.text.*embedded_graphics* .text.*embedded_hal* .text.*mipidsi* .text.*ssd1306*)
    . = ALIGN(4);
  } > RAM
} INSERT AFTER .data;
