# One of each hazard, for the scan to find, among near misses that it must let pass.
    .set noreorder
    .text
    jr $ra
    lw $v0, 0($a0)      # 0x04: a load in a delay slot
    mflo $v0
    nop
    mult $a0, $a1       # 0x10: too soon after mflo
    mfhi $v0
    nop
    nop
    divu $zero, $a0, $a1
    beq $a0, $a1, 1f
    sw $v0, 0($a0)
1:  lw $v0, 0($gp)
    addiu $gp, $v0, 8   # 0x30: reads $v0 too soon, and changes $gp
    lw $v0, 0($a0)
    addiu $v0, $a0, 8
