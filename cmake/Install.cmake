# Installs the library, its headers and the command, with a CMake package and a pkg-config file.
# Every path in them is relative, so the installed tree can be moved.
include(CMakePackageConfigHelpers)

file(RELATIVE_PATH command_to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(tumble_command PROPERTIES INSTALL_RPATH "$ORIGIN/${command_to_library}")

install(TARGETS tumble_command)
install(TARGETS tumble EXPORT tumble)
install(DIRECTORY include/tumble TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(DIRECTORY examples TYPE DOC PATTERN "*.out" EXCLUDE)

# The library's dependencies are all private, so the exported target is the whole package.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tumble)
install(EXPORT tumble NAMESPACE tumble:: FILE tumbleConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(tumbleConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/tumbleConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH pkgconfig_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/tumble.pc.in tumble.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tumble.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
