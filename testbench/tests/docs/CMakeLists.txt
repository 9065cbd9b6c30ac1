cyclescope_tests(docs SOURCES docs_test.cpp LIBRARIES fmt::fmt USES_PROGRAM)
target_compile_definitions(test_docs PRIVATE
    CYCLESCOPE_BUILD_DIR="${PROJECT_BINARY_DIR}"
    CYCLESCOPE_COMPILER="${CMAKE_CXX_COMPILER}")
