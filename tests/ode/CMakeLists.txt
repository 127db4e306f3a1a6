# These tests use the libraries as they are installed, with no insides exported.
add_library(ode_test_support STATIC twins.c ../support/backend.c ../support/testing.c)
target_include_directories(ode_test_support PUBLIC .. ${ODE_INCLUDE_DIRS})
target_link_libraries(ode_test_support PUBLIC tumble ${CMOCKA_LIBRARY} Threads::Threads m ${CMAKE_DL_LIBS})

# The same tests in a program that is linked to ODE alone.
add_executable(test_ode_preloaded test_ode_contacts.c)
target_link_libraries(test_ode_preloaded PRIVATE ode_test_support PkgConfig::ODE)
set_target_properties(test_ode_preloaded PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME test_ode_preloaded COMMAND test_ode_preloaded)
set_tests_properties(test_ode_preloaded PROPERTIES TIMEOUT 600 ENVIRONMENT_MODIFICATION
  "LD_PRELOAD=set:$<TARGET_FILE:tumble_ode>;ASAN_OPTIONS=path_list_append:verify_asan_link_order=0")
