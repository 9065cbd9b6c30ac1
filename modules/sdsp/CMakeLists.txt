cyclescope_library(sdsp
    SOURCES
        counter.cpp
        dsp.cpp
        follower.cpp
        gauss.cpp
        module.cpp
        reach.cpp
        tracer.cpp
    PUBLIC cyclescope::bus)
