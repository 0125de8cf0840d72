# Clang supplies every symbol when it loads this.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(omp-spirv-clang-plugin MODULE ${sources})
target_include_directories(omp-spirv-clang-plugin PRIVATE
  ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(omp-spirv-clang-plugin SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_precompile_headers(omp-spirv-clang-plugin PRIVATE Clang.h)
target_compile_options(omp-spirv-clang-plugin PRIVATE -O0 -fno-rtti)
install(TARGETS omp-spirv-clang-plugin DESTINATION ${OMP_SPIRV_LIB_DIR})
