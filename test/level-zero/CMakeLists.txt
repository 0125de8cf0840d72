# A Level Zero driver for machines without an Intel GPU. docs/backends.md describes it.
configure_file(level-zero-env.sh.in ${PROJECT_BINARY_DIR}/test/level-zero-env.sh @ONLY)
if(NOT OMP_SPIRV_LEVEL_ZERO_HEADERS)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(mock-level-zero MODULE ${sources})
target_link_libraries(mock-level-zero PRIVATE omp-spirv-plugin)
target_compile_options(mock-level-zero PRIVATE -O1)
target_link_options(mock-level-zero PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL)
set_target_properties(mock-level-zero PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                                                 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
