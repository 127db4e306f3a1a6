# The back ends, and the rule that compiles each kernel file for every one of them in both precisions:
#   NAME.kernels.h  portable    NAME.cuh  CUDA twins    NAME.simd.h  AVX2 and AVX-512 twins
set(TUMBLE_CMAKE_DIR ${CMAKE_CURRENT_LIST_DIR})

# Adds to `target` a source that compiles `file` with the given suffix and flags.
function(add_kernel_build target file suffix extension)
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
  set(source ${PROJECT_BINARY_DIR}/kernels/${name}${suffix}.${extension})
  set(code "#define KERNEL_SUFFIX ${suffix}\n#include \"${file}\"\n")
  if(suffix MATCHES "_double$")
    string(PREPEND code "#define KERNEL_DOUBLE\n")
  endif()
  file(CONFIGURE OUTPUT ${source} CONTENT "${code}")
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${ARGN}")
  target_sources(${target} PRIVATE ${source})
endfunction()

# The host's preprocessor resolves includes and variadic macros, which OpenCL C 1.2 lacks.
function(add_opencl_build target file precision)
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
  set(stem ${PROJECT_BINARY_DIR}/kernels/${name}_opencl_${precision})
  add_custom_command(OUTPUT ${stem}.c
    COMMAND ${CMAKE_C_COMPILER} -E -P -undef -nostdinc -w -x c -I${PROJECT_SOURCE_DIR}/src -DTUMBLE_OPENCL_C
            -DKERNEL_SUFFIX=_opencl -DKERNEL_$<UPPER_CASE:${precision}> -MD -MF ${stem}.d -MT ${stem}.c
            ${file} -o ${stem}.cl
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${stem}.cl -DOUTPUT=${stem}.c -DPRECISION=${precision}
            -P ${TUMBLE_CMAKE_DIR}/EmbedOpenCL.cmake
    DEPENDS ${file} ${TUMBLE_CMAKE_DIR}/EmbedOpenCL.cmake
    DEPFILE ${stem}.d
    COMMENT "Embedding ${name} for OpenCL, ${precision}")
  target_sources(${target} PRIVATE ${stem}.c)
endfunction()

function(add_kernels target folder)
  file(GLOB_RECURSE portable CONFIGURE_DEPENDS ${folder}/*.kernels.h)
  file(GLOB_RECURSE cuda_twins CONFIGURE_DEPENDS ${folder}/*.cuh)
  file(GLOB_RECURSE simd_twins CONFIGURE_DEPENDS ${folder}/*.simd.h)
  foreach(precision mixed double)
    foreach(file ${portable})
      add_kernel_build(${target} ${file} _cpu_${precision} c)
      if(TUMBLE_OPENCL)
        add_opencl_build(${target} ${file} ${precision})
      endif()
    endforeach()
    if(TUMBLE_CUDA)
      foreach(file ${portable} ${cuda_twins})
        # 177: a kernel file need not use every helper it includes.
        add_kernel_build(${target} ${file} _cuda_${precision} cu -ftz=true -diag-suppress=177)
      endforeach()
    endif()
    if(TUMBLE_X86)
      foreach(file ${simd_twins})
        add_kernel_build(${target} ${file} _avx2_${precision} c -mavx2 -mfma)
        add_kernel_build(${target} ${file} _avx512_${precision} c -mavx512f -mfma)
      endforeach()
    endif()
  endforeach()
endfunction()

add_kernels(tumble_objects ${PROJECT_SOURCE_DIR}/src)

if(TUMBLE_X86)
  target_compile_definitions(tumble_internals INTERFACE TUMBLE_WITH_X86)
endif()
if(TUMBLE_OPENCL)
  file(GLOB sources CONFIGURE_DEPENDS src/device/opencl/*.c)
  target_sources(tumble_objects PRIVATE ${sources})
  target_include_directories(tumble_objects SYSTEM PRIVATE ${OPENCL_HEADERS})
  target_compile_definitions(tumble_internals INTERFACE TUMBLE_WITH_OPENCL)
endif()
if(TUMBLE_CUDA)
  file(GLOB sources CONFIGURE_DEPENDS src/device/cuda/*.c src/device/cuda/*.cu)
  target_sources(tumble_objects PRIVATE ${sources})
  target_link_libraries(tumble_objects PUBLIC CUDA::cudart_static)
  target_compile_definitions(tumble_internals INTERFACE TUMBLE_WITH_CUDA)
endif()
