cyclescope_tests(snes
    SOURCES
        cartridge_test.cpp
        console_test.cpp
        lockstep_test.cpp
        public_roms_test.cpp
        time_test.cpp
    LIBRARIES cyclescope::assembler cyclescope::measure cyclescope::snes fmt::fmt
    USES_PROGRAM)
