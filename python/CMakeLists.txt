# The native half of the Python package, which pip builds through pyproject.toml.
cmake_minimum_required(VERSION 3.22)
project(tumble_python LANGUAGES C)

set(TUMBLE_BUILD "" CACHE PATH "A build folder whose library and command are packed, in place of compiling them")
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH root)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
find_program(PATCHELF patchelf REQUIRED)
find_package(PkgConfig REQUIRED)
include(${root}/cmake/Assimp.cmake)

if(TUMBLE_BUILD)
  add_library(tumble SHARED IMPORTED)
  add_executable(tumble_command IMPORTED)
  set_target_properties(tumble PROPERTIES IMPORTED_LOCATION ${TUMBLE_BUILD}/lib/libtumble.so)
  set_target_properties(tumble_command PROPERTIES IMPORTED_LOCATION ${TUMBLE_BUILD}/bin/tumble)
else()
  # NVIDIA's installers leave nvcc off the path.
  set(ENV{PATH} "$ENV{PATH}:/usr/local/cuda/bin")
  set(TUMBLE_TESTS OFF CACHE BOOL "")
  set(TUMBLE_ODE OFF CACHE BOOL "")
  set(TUMBLE_MPI OFF CACHE BOOL "")
  add_subdirectory(${root} library EXCLUDE_FROM_ALL)
endif()

file(GLOB headers CONFIGURE_DEPENDS ${root}/include/tumble/*.h)
add_custom_command(OUTPUT c.py inline.c
  COMMAND ${CMAKE_COMMAND} -E env CC=${CMAKE_C_COMPILER}
          ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/tools/bindings.py c.py inline.c
  DEPENDS tools/bindings.py ${headers})

# The headers' inline functions, which libtumble does not export.
add_library(tumble_inline MODULE inline.c)
add_library(tumble_dlpack MODULE dlpack.c)
foreach(module tumble_inline tumble_dlpack)
  target_include_directories(${module} PRIVATE ${root}/include)
  target_link_options(${module} PRIVATE LINKER:--no-as-needed)
  target_link_libraries(${module} PRIVATE tumble)
endforeach()

add_custom_target(bundle ALL
  COMMAND ${CMAKE_COMMAND} -E rm -rf native
  COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/tools/bundle.py --patchelf ${PATCHELF} native
          $<TARGET_FILE:tumble_command> $<TARGET_FILE:tumble_inline> $<TARGET_FILE:tumble_dlpack>
          ${assimp_folder}/${assimp_name}
  DEPENDS tumble_command tumble_inline tumble_dlpack)

install(FILES ${PROJECT_BINARY_DIR}/c.py DESTINATION tumble)
install(DIRECTORY ${PROJECT_BINARY_DIR}/native DESTINATION tumble USE_SOURCE_PERMISSIONS)
