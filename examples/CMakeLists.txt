# Builds the C example against an installed Tumble: cmake -S examples -B build/example -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.16)
project(tumble_example LANGUAGES C)

find_package(tumble 0.1 REQUIRED)
add_executable(cluster cluster.c)
target_link_libraries(cluster PRIVATE tumble::tumble)
