# After sourcing env.sh:  CC=clang cmake -B build && cmake --build build
cmake_minimum_required(VERSION 3.18)
project(saxpy LANGUAGES C)

find_package(OmpSpirv REQUIRED)

add_executable(saxpy ../saxpy.c)
target_link_libraries(saxpy PRIVATE OmpSpirv::offload)
