# Every tests/FOLDER/test_NAME.c is a cmocka program. One that calls run_on_backend runs once for each back end.

# The library with its insides exported, and the tests' own kernels.
add_library(tumble_unsealed SHARED)
target_link_libraries(tumble_unsealed PRIVATE tumble_objects PUBLIC tumble_internals)
add_kernels(tumble_unsealed ${CMAKE_CURRENT_SOURCE_DIR})

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC tumble_unsealed ${CMOCKA_LIBRARY})

file(GLOB test_sources CONFIGURE_DEPENDS */test_*.c)
foreach(source ${test_sources})
  cmake_path(GET source STEM program)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE test_support)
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
      ENVIRONMENT "TUMBLE_SHARED=${PROJECT_SOURCE_DIR}/../shared;OMP_WAIT_POLICY=passive")
  endforeach()
endforeach()
