cyclescope_library(verify
    SOURCES
        claim_file.cpp
        claim_keys.cpp
        event_log.cpp
        event_rule.cpp
        figure.cpp
        finding.cpp
        html_report.cpp
        json_report.cpp
        reading.cpp
        report_files.cpp
        scenario.cpp
        scenario_keys.cpp
        snippet.cpp
        snippet_keys.cpp
        table.cpp
        text_report.cpp
        verify.cpp
    PRIVATE_HEADERS claim_keys.hpp table.hpp
    PUBLIC cyclescope::measure cyclescope::profile cyclescope::run cyclescope::whittaker
    PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash tomlplusplus::tomlplusplus)
# The time goes into the sweeps and the systems, not into reading and reporting.
target_compile_options(cyclescope_verify PRIVATE -Og)
