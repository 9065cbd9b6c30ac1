cyclescope_library(snes
    SOURCES
        cartridge.cpp
        console.cpp
        main_cpu.cpp
        pads.cpp
    PUBLIC cyclescope::apu cyclescope::ricoh5a22 cyclescope::sppu cyclescope::system
    PRIVATE fmt::fmt)
