; SNES workload: never idles, but polls the beam and a sound port that does not change. A pass is a frame.
incsrc "snes-start.inc"

main:
-   lda $2140 : bit $4212 : bpl -
-   bit $4212 : bmi -
    %count_pass()
    bra main
