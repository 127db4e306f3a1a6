# Builds the C examples against an installed Tumble: cmake -S examples -B build/example -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.16)
project(tumble_example LANGUAGES C)

find_package(tumble 0.1 REQUIRED)
foreach(name cluster stack)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE tumble::tumble)
endforeach()
