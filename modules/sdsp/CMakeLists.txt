cyclescope_library(sdsp
    SOURCES
        batch.cpp
        counter.cpp
        dsp.cpp
        follower.cpp
        foresight.cpp
        gauss.cpp
        module.cpp
        reach.cpp
        tracer.cpp
    PUBLIC cyclescope::bus)
# The code is vectors already. Left to add its own, GCC builds them slowly from single bytes.
target_compile_options(cyclescope_sdsp PRIVATE -fno-tree-slp-vectorize)
