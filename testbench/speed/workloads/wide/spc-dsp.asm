; Every 2 ms the driver reads each voice's ENVX and writes its pitch, volume and GAIN, and every 16 ms it starts a note.

        incsrc "spc.inc"
ticks = $10
key = $11
        mov key,#1
        mov $FA,#16
        mov $F1,#1
tick:   mov a,$FD
        beq tick
        inc ticks

        mov a,#$08              ; ENVX of voice 0
voice:  mov $F2,a
        mov x,a
        mov a,$F3
        adc a,ticks
        and a,#$3F
        or a,#$40
        dec $F2                 ; GAIN
        mov $F3,a
        and $F2,#$F2            ; PITCHL
        mov $F3,ticks
        dec $F2                 ; VOLR
        lsr a
        mov $F3,a
        mov a,x
        clrc
        adc a,#$10
        bpl voice

        mov a,ticks
        and a,#7
        bne tick
        mov a,key
        mov $F2,#$4C            ; KON
        mov $F3,a
        asl a
        adc a,#0
        mov key,a
        bra tick
