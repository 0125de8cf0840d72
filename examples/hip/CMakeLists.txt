# After `source env.sh`:  CXX=clang++ cmake -B build && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(dot LANGUAGES CXX)

find_package(hip REQUIRED)
add_executable(dot dot.hip)
set_source_files_properties(dot.hip PROPERTIES LANGUAGE CXX)
target_link_libraries(dot PRIVATE hip::device)
