cyclescope_library(vdp
    SOURCES
        beam.cpp
        border.cpp
        cram.cpp
        external.cpp
        mixer.cpp
        module.cpp
        planes.cpp
        ports.cpp
        renderer.cpp
        signals.cpp
        sprite_report.cpp
        sprite_scan.cpp
        sprites.cpp
        timing.cpp
        tracer.cpp
        vdp.cpp
    PUBLIC cyclescope::bus cyclescope::waves)

# The mixer's wide vectors pass only between functions that are always inlined, so no calling convention applies.
target_compile_options(cyclescope_vdp PRIVATE -Wno-psabi)
