; The driver does nothing but write a volume and a pitch: nearly three writes in every sample.

        incsrc "spc.inc"
again:  inc x
        mov $F2,#$20            ; VOLL of voice 2
        mov $F3,x
        mov $F2,#$42            ; PITCHL of voice 4
        mov $F3,x
        bra again
