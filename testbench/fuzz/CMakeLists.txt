# Other builds than the preset `fuzz` leave it out, but list it for clang-tidy.
add_executable(fuzz EXCLUDE_FROM_ALL consoles.cpp main.cpp parsers.cpp)
target_link_libraries(fuzz PRIVATE cyclescope::assembler cyclescope::platforms cyclescope::symbols fmt::fmt)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
cyclescope_compile_settings(fuzz)
