; A whole .spc file with eight voices, pitch modulation, noise and echo. The driver follows, at $0400.
; The file is longer than the SPC700's address space, so assemble it with --cpu 65816.

        org $0000
        db "SNES-SPC700 Sound File Data v0.30", 26, 26, 27, 30
        dw $0400                ; PC
        db 0, 0, 0, 0, $EF      ; A, X, Y, PSW, SP

; The RAM is at $100 in the file, and the DSP's registers at $10100.
        org $0100+$0300         ; the directory
for source = 0..8
        dw $2000+(!source*$400), $2000+(!source*$400)
endfor

!seed = 1
for source = 0..8
        org $2100+(!source*$400)
    for block = 0..40
        db $70|((!block&3)<<2)|(3*(!block/39))  ; each filter in turn; the last block loops
        for word = 0..4
            !seed #= ((!seed*25173)+13849)&$FFFF
            dw !seed
        endfor
    endfor
endfor

        org $10100
        ;  VOLL VOLR PITCH     SRCN ADSR  GAIN   ENVX..   xC   xD   xE FIR
        db $20, $18, $00, $08, 0,   0, 0, $7F,   0,0,0,0, $60, $40, 0, $40      ; MVOLL, EFB
        db $20, $18, $00, $0A, 1,   0, 0, $7F,   0,0,0,0, $60, $00, 0, $00      ; MVOLR
        db $20, $18, $00, $0C, 2,   0, 0, $7F,   0,0,0,0, $30, $2A, 0, $00      ; EVOLL, PMON
        db $20, $18, $00, $0E, 3,   0, 0, $7F,   0,0,0,0, $30, $80, 0, $20      ; EVOLR, NON
        db $20, $18, $00, $10, 4,   0, 0, $7F,   0,0,0,0, $FF, $FF, 0, $00      ; KON, EON
        db $20, $18, $00, $12, 5,   0, 0, $7F,   0,0,0,0, $00, $03, 0, $00      ; KOFF, DIR
        db $20, $18, $00, $14, 6,   0, 0, $7F,   0,0,0,0, $1C, $80, 0, $00      ; FLG, ESA
        db $20, $18, $00, $16, 7,   0, 0, $7F,   0,0,0,0, $00, $04, 0, $F0      ; EDL
        org $101FF
        db 0

        org $0100+$0400
        arch spc700
        base $0400
