cmake_minimum_required(VERSION 3.18)
project(answer LANGUAGES C CXX)

add_library(answer STATIC ../../../Inputs/answer.c)
add_executable(print-answer ../../../Inputs/print-answer.c)
target_link_libraries(print-answer PRIVATE answer)

if(USE_PACKAGE)
  find_package(OmpSpirv 0.1 REQUIRED)
  target_link_libraries(answer PRIVATE OmpSpirv::offload)
endif()

if(USE_FIND_OPENMP)
  find_package(OpenMP REQUIRED)
  target_link_libraries(answer PRIVATE OpenMP::OpenMP_C)

  file(WRITE ${PROJECT_BINARY_DIR}/answer.cpp
       "#include <omp.h>\nextern \"C\" {\n#include \"${PROJECT_SOURCE_DIR}/../../../Inputs/answer.c\"\n}\n")
  add_library(answer-cxx SHARED ${PROJECT_BINARY_DIR}/answer.cpp)
  target_link_libraries(answer-cxx PRIVATE OpenMP::OpenMP_CXX)
  add_executable(print-answer-cxx ../../../Inputs/print-answer.c)
  target_link_libraries(print-answer-cxx PRIVATE answer-cxx)
endif()
