# Build options and compiler flags. CUDA and OpenCL are on when found.
include(CheckLanguage)

if(NOT DEFINED TUMBLE_CUDA OR TUMBLE_CUDA)
  check_language(CUDA)
endif()
find_path(OPENCL_HEADERS CL/cl.h)
find_library(CMOCKA_LIBRARY cmocka)

function(option_when_found name found text)
  if(found)
    option(${name} ${text} ON)
  else()
    option(${name} ${text} OFF)
  endif()
endfunction()
option_when_found(TUMBLE_CUDA "${CMAKE_CUDA_COMPILER}" "Build the CUDA back end")
option_when_found(TUMBLE_OPENCL "${OPENCL_HEADERS}" "Build the OpenCL back end")
option_when_found(TUMBLE_TESTS "${CMOCKA_LIBRARY}" "Build the tests")
option(TUMBLE_SANITIZE "Build with the Address and Undefined sanitizers" OFF)
option(TUMBLE_WERROR "Treat warnings as errors" OFF)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(TUMBLE_X86 ON)
else()
  set(TUMBLE_X86 OFF)
endif()
message(STATUS "Tumble: CUDA ${TUMBLE_CUDA}, OpenCL ${TUMBLE_OPENCL}, AVX2 and AVX-512 ${TUMBLE_X86}, "
               "tests ${TUMBLE_TESTS}")

if(TUMBLE_CUDA)
  # Machine code for each family from Turing on, and PTX for later ones.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "CUDA architectures")
  endif()
  set(CMAKE_CUDA_STANDARD 17)
  set(CMAKE_CUDA_RUNTIME_LIBRARY None)
  enable_language(CUDA)
  find_package(CUDAToolkit 12.4 REQUIRED)
endif()

# Contraction is off so that host results do not depend on where the compiler chooses to fuse.
set(c_flags -Wall -Wextra -Wstrict-prototypes -Wmissing-prototypes -Werror=float-conversion
    -Werror=implicit-function-declaration -Werror=incompatible-pointer-types -ffp-contract=off -fno-math-errno
    -fno-semantic-interposition)
if(TUMBLE_WERROR)
  list(APPEND c_flags -Werror)
endif()
if(TUMBLE_SANITIZE)
  list(APPEND c_flags -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${c_flags}>")
add_compile_definitions(_GNU_SOURCE)
