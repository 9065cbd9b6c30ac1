cyclescope_library(ssmp
    SOURCES
        boot_rom.cpp
        io.cpp
        loop_skipper.cpp
        smp.cpp
        smp_registers.cpp
        timers.cpp
        tracer.cpp
    PUBLIC cyclescope::spc700)
