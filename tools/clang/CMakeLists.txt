set(configuration ${OMP_SPIRV_LIB_DIR}/spirv64.cfg)
configure_file(spirv64.cfg.in ${PROJECT_BINARY_DIR}/${configuration} @ONLY)

# What the `flang` command uses too.
add_library(omp-spirv-command STATIC CommandLine.cpp DeviceCode.cpp Sanitizer.cpp Stock.cpp)
target_include_directories(omp-spirv-command SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_compile_definitions(omp-spirv-command PUBLIC
  OMP_SPIRV_LLVM_MAJOR="${LLVM_VERSION_MAJOR}"
  OMP_SPIRV_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")
# The static support library starts in a millisecond; libLLVM would slow every compile.
target_link_libraries(omp-spirv-command PUBLIC omp-spirv-common LLVMSupport)
target_link_options(omp-spirv-command INTERFACE LINKER:--as-needed)

add_executable(omp-spirv-clang Hip.cpp Main.cpp)
set_target_properties(omp-spirv-clang PROPERTIES OUTPUT_NAME clang)
target_compile_definitions(omp-spirv-clang PRIVATE OMP_SPIRV_CONFIGURATION="${configuration}")
target_link_libraries(omp-spirv-clang PRIVATE omp-spirv-command)

add_library(omp-spirv-sanitizer-defaults STATIC SanitizerDefaults.c)
set_target_properties(omp-spirv-sanitizer-defaults PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
add_dependencies(omp-spirv-clang omp-spirv-sanitizer-defaults)
install(TARGETS omp-spirv-sanitizer-defaults ARCHIVE DESTINATION ${OMP_SPIRV_LIB_DIR})

file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
file(CREATE_LINK clang ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/clang++ SYMBOLIC)
file(CREATE_LINK clang ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/hipcc SYMBOLIC)

install(TARGETS omp-spirv-clang DESTINATION bin)
install(FILES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/clang++ ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/hipcc
        DESTINATION bin)
install(FILES ${PROJECT_BINARY_DIR}/${configuration} DESTINATION ${OMP_SPIRV_LIB_DIR})

add_subdirectory(plugin)
