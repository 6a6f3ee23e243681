# Stands in for the PlayStation's BIOS. Mednafen puts its own loader of programs at 0xBF001000.
    li $t0, 0x1E988      # The instruction cache and the scratchpad on, as a BIOS leaves them.
    sw $t0, 0xFFFE0130
    li $t0, 0x03E00008   # The loader calls the BIOS at 0xA0, which now only returns.
    sw $t0, 0xA0
    sw $zero, 0xA4
    li $t0, 0xBF001000
    jr $t0
    .org 0x80000
