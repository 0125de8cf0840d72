cmake_minimum_required(VERSION 3.18)
project(answer LANGUAGES C CXX)

add_library(answer STATIC ../../../Inputs/answer.c)
add_executable(print-answer ../../../Inputs/print-answer.c)
target_link_libraries(print-answer PRIVATE answer)

if(USE_PACKAGE)
  find_package(OmpSpirv 0.1 REQUIRED)
  target_link_libraries(answer PRIVATE OmpSpirv::offload)
endif()
