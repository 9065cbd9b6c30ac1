; SNES workload: fills VRAM by hand, scrolls, and uses both multipliers, from FastROM. A pass is 256 rounds.
incsrc "snes-start.inc"

    lda #$01 : sta $420D
    jml $800000|fast
fast:
    lda #$80 : sta $2115

main:
    ldy #$0100
-   tya : sta $4202 : sta $4203
    sta $211B : stz $211B : sta $211C
    ldx $2134 : stx $2118
    ldx $4216 : stx $2118
    sta $210D : stz $210D
    dey : bne -
    %count_pass()
    bra main
