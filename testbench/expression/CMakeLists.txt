cyclescope_library(expression
    SOURCES column_evaluator.cpp evaluator.cpp precedence.cpp program.cpp syntax.cpp
    PUBLIC cyclescope::support
    PRIVATE taocpp::pegtl
)
