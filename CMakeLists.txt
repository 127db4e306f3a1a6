cmake_minimum_required(VERSION 3.22)
project(tumble VERSION 0.1.0 DESCRIPTION "Rigid bodies, grains and gravity in one world" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
include(GNUInstallDirs)

include(cmake/Options.cmake)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(HDF5 1.10.2 REQUIRED COMPONENTS C)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(QHULL REQUIRED IMPORTED_TARGET qhull_r)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(PNG REQUIRED libpng>=1.6.22)
include(cmake/Assimp.cmake)

# What the library's own code, and tests of its insides, compile and link with.
add_library(tumble_internals INTERFACE)
target_include_directories(tumble_internals INTERFACE include src)
target_compile_definitions(tumble_internals INTERFACE TUMBLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(tumble_internals INTERFACE
  OpenMP::OpenMP_C Threads::Threads HDF5::HDF5 PkgConfig::YAML PkgConfig::EXPAT PkgConfig::QHULL m ${CMAKE_DL_LIBS}
  ${PNG_LINK_LIBRARIES})
set_source_files_properties(src/formats/png.c PROPERTIES INCLUDE_DIRECTORIES "${PNG_INCLUDE_DIRS}")

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/device/(cuda|opencl)/")
add_library(tumble_objects OBJECT ${library_sources})
target_link_libraries(tumble_objects PUBLIC tumble_internals)
include(cmake/Kernels.cmake)

add_library(tumble SHARED)
add_library(tumble::tumble ALIAS tumble)
target_link_libraries(tumble PRIVATE tumble_objects)
target_include_directories(tumble INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(tumble PRIVATE
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map LINKER:--as-needed)
set_target_properties(tumble PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1)

# The command sees the public headers and nothing else.
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c bench/*.c)
if(EXISTS ${PROJECT_SOURCE_DIR}/cli/main.c)
  add_executable(tumble_command ${command_sources})
  target_link_libraries(tumble_command PRIVATE tumble m ${CMAKE_DL_LIBS})
  set_target_properties(tumble_command PROPERTIES OUTPUT_NAME tumble)
  # Only the window's headers are needed: its libraries are loaded when it opens.
  if(TUMBLE_VIEW)
    file(GLOB window_sources CONFIGURE_DEPENDS cli/view/*.c)
    target_sources(tumble_command PRIVATE ${window_sources})
    target_include_directories(tumble_command SYSTEM PRIVATE ${GLFW_HEADERS} ${EPOXY_HEADERS})
    set_source_files_properties(cli/view.c PROPERTIES COMPILE_DEFINITIONS TUMBLE_VIEW)
  endif()
endif()

# What a plain `make` builds.
add_custom_target(product DEPENDS tumble_command)
if(TUMBLE_ODE)
  add_subdirectory(ode)
  add_dependencies(product tumble_ode)
endif()
if(TUMBLE_MPI)
  add_subdirectory(mpi)
  add_dependencies(product tumble_mpi)
endif()

include(cmake/Install.cmake)

if(TUMBLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
