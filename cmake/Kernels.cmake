# The back ends, and the rule that compiles each kernel file for every one of them in both precisions:
#   NAME.kernels.h  portable    NAME.cuh  CUDA twins    NAME.warp.h  CUDA and OpenCL twins    NAME.simd.h  AVX2 and AVX-512 twins
set(TUMBLE_CMAKE_DIR ${CMAKE_CURRENT_LIST_DIR})

# Adds to `target` the sources that compile FILES with the given suffix and FLAGS: one for each file, or with
# BY_FOLDER one for each folder.
function(add_kernel_builds target suffix extension)
  cmake_parse_arguments(PARSE_ARGV 3 given "BY_FOLDER" "" "FILES;FLAGS")
  set(units "")
  foreach(file ${given_FILES})
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE unit)
    if(given_BY_FOLDER)
      cmake_path(REPLACE_FILENAME unit all)
    endif()
    list(APPEND units ${unit})
    string(APPEND includes_${unit} "#include \"${file}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES units)

  set(settings "#define KERNEL_SUFFIX ${suffix}\n")
  if(suffix MATCHES "_double$")
    string(PREPEND settings "#define KERNEL_DOUBLE\n")
  endif()
  foreach(unit ${units})
    set(source ${PROJECT_BINARY_DIR}/kernels/${unit}${suffix}.${extension})
    file(CONFIGURE OUTPUT ${source} CONTENT "${settings}${includes_${unit}}")
    set(flags ${given_FLAGS})
    # Expansions are long and already unrolled: more effort doubles their compile time and gains nothing.
    if(extension STREQUAL "c" AND unit MATCHES "/multipole/order[0-9]/" AND CMAKE_BUILD_TYPE STREQUAL "Release")
      list(APPEND flags -O2 -fno-tree-vectorize)
    endif()
    if(TUMBLE_QUICK_AVX512 AND suffix MATCHES "^_avx512")
      list(APPEND flags -Og -w)
    endif()
    # These checks double a kernel's compile time, and the Address sanitizer sees any access through such pointers.
    if(extension STREQUAL "c" AND TUMBLE_SANITIZE)
      list(APPEND flags -fno-sanitize=null,object-size,pointer-overflow)
    endif()
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${flags}")
    target_sources(${target} PRIVATE ${source})
  endforeach()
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

# Gives `target` the CPU kernels that the target of the same name compiled in another build folder.
function(borrow_kernels target build_folder)
  file(READ ${build_folder}/${target}.objects objects)
  list(FILTER objects INCLUDE REGEX "_(cpu|avx2|avx512)_(mixed|double)\\.c\\.o$")
  target_link_libraries(${target} PRIVATE ${objects})
endfunction()

function(add_kernels target folder)
  if(TUMBLE_SANITIZE AND TUMBLE_PLAIN_KERNELS)
    borrow_kernels(${target} ${TUMBLE_PLAIN_KERNELS})
    return()
  endif()
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/${target}.objects CONTENT "$<TARGET_OBJECTS:${target}>")
  file(GLOB_RECURSE portable CONFIGURE_DEPENDS ${folder}/*.kernels.h)
  file(GLOB_RECURSE cuda_twins CONFIGURE_DEPENDS ${folder}/*.cuh)
  file(GLOB_RECURSE warp_twins CONFIGURE_DEPENDS ${folder}/*.warp.h)
  file(GLOB_RECURSE simd_twins CONFIGURE_DEPENDS ${folder}/*.simd.h)
  # nvcc spends longer on its own headers than on most kernel files.
  if(TUMBLE_QUICK_CUDA)
    set(cuda_grouping BY_FOLDER)
  endif()
  foreach(precision mixed double)
    if(precision STREQUAL "double")
      list(FILTER portable EXCLUDE REGEX "/src/picture/[^/]*$") # one build serves both
    endif()
    add_kernel_builds(${target} _cpu_${precision} c FILES ${portable})
    if(TUMBLE_OPENCL)
      foreach(file ${portable} ${warp_twins})
        add_opencl_build(${target} ${file} ${precision})
      endforeach()
    endif()
    if(TUMBLE_CUDA)
      # 177: a kernel file need not use every helper it includes.
      add_kernel_builds(${target} _cuda_${precision} cu ${cuda_grouping} FILES ${portable} ${cuda_twins} ${warp_twins}
                        FLAGS -ftz=true -diag-suppress=177)
    endif()
    if(TUMBLE_X86)
      add_kernel_builds(${target} _avx2_${precision} c FILES ${simd_twins} FLAGS -mavx2 -mfma)
      add_kernel_builds(${target} _avx512_${precision} c FILES ${simd_twins} FLAGS -mavx512f -mfma)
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
