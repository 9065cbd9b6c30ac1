cyclescope_library(support
    SOURCES
        error.cpp
        child.cpp
        coroutine.cpp
        input_file.cpp
        interrupt.cpp
        number.cpp
        output_file.cpp
        symbol_values.cpp
        text.cpp
    PRIVATE Boost::context fmt::fmt nlohmann_json::nlohmann_json)
