MEMORY {
  BOOT2 : ORIGIN = 0x10000000, LENGTH = 0x100
  FLASH : ORIGIN = 0x10000100, LENGTH = 2048K - 0x100
  RAM : ORIGIN = 0x20000000, LENGTH = 256K
}

SECTIONS {
  .boot2 ORIGIN(BOOT2) : { KEEP(*(.boot2)) } > BOOT2
} INSERT BEFORE .text;

INCLUDE ram.x

ASSERT(_stack_start - _stack_end >= 12K, "the characters leave too little RAM for the stack");
