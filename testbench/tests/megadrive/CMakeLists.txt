cyclescope_tests(megadrive
    SOURCES
        board_test.cpp
        cartridge_test.cpp
        lockstep_test.cpp
        queue_test.cpp
        random_test.cpp
        run_test.cpp
        sound_test.cpp
        time_test.cpp
        waiting_test.cpp
    LIBRARIES cyclescope::assembler cyclescope::measure cyclescope::megadrive fmt::fmt nlohmann_json::nlohmann_json
    USES_PROGRAM)
