# The library that takes over ODE's QuickStep. It sees Tumble's and ODE's public headers and nothing else.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(tumble_ode SHARED ${sources})
target_link_libraries(tumble_ode PUBLIC PkgConfig::ODE PRIVATE tumble OpenMP::OpenMP_C Threads::Threads m ${CMAKE_DL_LIBS})
target_link_options(tumble_ode PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# A step calls ODE's getters by the hundred thousand.
target_compile_options(tumble_ode PRIVATE -fno-plt)
set_target_properties(tumble_ode PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1 INSTALL_RPATH "$ORIGIN")
install(TARGETS tumble_ode)

add_executable(tumble_ode_bench ${PROJECT_SOURCE_DIR}/bench/ode/columns.c)
target_link_libraries(tumble_ode_bench PRIVATE tumble_ode m ${CMAKE_DL_LIBS})
