# Nothing here needs flang itself until it runs.
add_executable(omp-spirv-flang Directives.cpp Hlfir.cpp Jobs.cpp Main.cpp MissingClauses.cpp
  Offloading.cpp)
set_target_properties(omp-spirv-flang PROPERTIES OUTPUT_NAME flang)
target_compile_definitions(omp-spirv-flang PRIVATE
  OMP_SPIRV_LIB_DIR="${OMP_SPIRV_LIB_DIR}"
  OMP_SPIRV_LIBEXEC_DIR="${OMP_SPIRV_LIBEXEC_DIR}"
  OMP_SPIRV_LLVM_LIB="${LLVM_LIBRARY_DIR}")
target_link_libraries(omp-spirv-flang PRIVATE omp-spirv-command)
add_dependencies(omp-spirv-flang omp-spirv-flang-plugin omp-spirv-clang-plugin)
install(TARGETS omp-spirv-flang DESTINATION bin)

add_subdirectory(plugin)
