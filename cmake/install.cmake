# What `cmake --install` and CPack add to the libraries and headers, which install themselves.
include(CMakePackageConfigHelpers)

# The run path is kept for a SystemC outside the system's folders.
set_target_properties(cyclescope PROPERTIES EXPORT_NAME program INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS cyclescope EXPORT cyclescope-targets)
install(FILES ${PROJECT_BINARY_DIR}/cyclescope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/cyclescope.bash RENAME cyclescope
        DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

# Claims name firmware by relative paths, so both keep their places in the tree.
cmake_path(SET data NORMALIZE ${CMAKE_INSTALL_BINDIR}/${cyclescope_data_from_program})
file(GLOB firmware RELATIVE ${PROJECT_SOURCE_DIR} platforms/*/firmware)
foreach(folder testbench/claims ${firmware})
    install(DIRECTORY ${folder}/ DESTINATION ${data}/${folder})
endforeach()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/cyclescope)
write_basic_package_version_file(cyclescope-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT cyclescope-targets NAMESPACE cyclescope:: DESTINATION ${package})
install(FILES cmake/cyclescope-config.cmake cmake/link_dependencies.cmake cmake/systemc.cmake
              ${PROJECT_BINARY_DIR}/cyclescope-config-version.cmake
        DESTINATION ${package})

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB)
    set(CPACK_STRIP_FILES ON)
    set(CPACK_PACKAGE_CONTACT "The cyclescope maintainers" CACHE STRING "The .deb's Maintainer field")
    set(CPACK_PACKAGE_DESCRIPTION "Times and proves snippets of 65816, SPC700 and 68000 code, runs whole programs,
and traces every pin. With the C++ libraries and their CMake package.")
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
    # The program's libraries are read from the program. The list is for link_dependencies.cmake.
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsystemc-dev, libfmt-dev, libpng-dev, libsimdjson-dev, libspdlog-dev, \
libboost-context-dev, libtomlplusplus-dev, zlib1g-dev, pkg-config, libelf-dev, libminizip-dev, libsndfile1-dev, libxxhash-dev")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, g++, make, gtkwave")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "verilator")
    include(CPack)
endif()
