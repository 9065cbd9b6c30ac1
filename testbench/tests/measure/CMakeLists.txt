cyclescope_tests(measure
    SOURCES
        inputs_test.cpp
        runs_test.cpp
        sweeps_test.cpp
    LIBRARIES cyclescope::measure)

cyclescope_tests(measure_properties
    SOURCES
        batches_test.cpp
        brute_force_test.cpp
    LIBRARIES cyclescope::measure cyclescope::m68000 cyclescope::w65c816)

cyclescope_tests(time
    SOURCES
        command_test.cpp
    LIBRARIES cyclescope::support
    USES_PROGRAM)
