file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(omp-spirv-flang-plugin MODULE ${sources})
target_include_directories(omp-spirv-flang-plugin SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(omp-spirv-flang-plugin PRIVATE omp-spirv-common LLVM ${CMAKE_DL_LIBS})
target_precompile_headers(omp-spirv-flang-plugin PRIVATE Plugin.h)
# Without optimisation, the names of lambdas stay in the library, and they hold the source's path.
target_compile_options(omp-spirv-flang-plugin PRIVATE -O0 -fmacro-prefix-map=${PROJECT_SOURCE_DIR}=.)
set_target_properties(omp-spirv-flang-plugin PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS omp-spirv-flang-plugin DESTINATION ${OMP_SPIRV_LIB_DIR})
