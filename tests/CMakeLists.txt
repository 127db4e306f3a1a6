# Every tests/FOLDER/test_NAME.c is a cmocka program. One that calls run_on_backend runs once for each back end.

# The library with its insides exported, and the tests' own kernels.
add_library(tumble_unsealed SHARED)
target_link_libraries(tumble_unsealed PRIVATE tumble_objects PUBLIC tumble_internals)
add_kernels(tumble_unsealed ${CMAKE_CURRENT_SOURCE_DIR})

# Its allocations and writes can be made to fail.
target_sources(tumble_unsealed PRIVATE faults/inject.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS faults/inject.c)
file(STRINGS faults/inject.c wrapped REGEX "^WRAP")
list(TRANSFORM wrapped REPLACE "^WRAP\\([^,]*, ([a-z_]+),.*" "LINKER:--wrap=\\1")
target_link_options(tumble_unsealed PRIVATE ${wrapped})

# Tests spend their time in the library, so more effort on their own code only doubles its compile time.
add_compile_options($<$<CONFIG:Release>:-O1>)

# GNU ld takes longer to link a test than most take to compile.
include(CheckLinkerFlag)
check_linker_flag(C -fuse-ld=gold HAS_GOLD)
if(HAS_GOLD)
  add_link_options(-fuse-ld=gold)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC tumble_unsealed ${CMOCKA_LIBRARY})

file(GLOB test_sources CONFIGURE_DEPENDS */test_*.c)
if(TUMBLE_ODE)
  add_subdirectory(ode)
else()
  list(FILTER test_sources EXCLUDE REGEX "/test_ode_[^/]*$")
  add_test(NAME test_ode COMMAND sh -c "exit 77")
  set_tests_properties(test_ode PROPERTIES SKIP_RETURN_CODE 77)
endif()
foreach(source ${test_sources})
  cmake_path(GET source STEM program)
  add_executable(${program} ${source})
  if(program MATCHES "^test_ode_")
    target_link_libraries(${program} PRIVATE ode_test_support tumble_ode)
  else()
    target_link_libraries(${program} PRIVATE test_support)
  endif()
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

  file(STRINGS ${source} per_backend REGEX "run_on_backend")
  if(per_backend)
    set(names ${program}.cpu ${program}.opencl ${program}.cuda)
  else()
    set(names ${program})
  endif()
  foreach(name ${names})
    string(REPLACE "." ";" command ${name})
    add_test(NAME ${name} COMMAND ${command})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
      ENVIRONMENT "TUMBLE_SHARED=${PROJECT_SOURCE_DIR}/../shared;OMP_WAIT_POLICY=passive;TUMBLE_REPORT_PICTURES=0")
  endforeach()
  # Side by side, two would each compile the kernels that the driver has not yet cached.
  if(per_backend)
    set_tests_properties(${program}.opencl PROPERTIES RESOURCE_LOCK opencl)
  endif()
endforeach()
target_compile_definitions(test_fuzz PRIVATE SEED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/formats/seeds")
