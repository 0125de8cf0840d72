if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  return()
endif()

# Each has an instrumented copy of its parser, which the linker takes before the library's.
function(add_fuzzer name harness parser)
  add_executable(fuzz-${name} ${harness} ${PROJECT_SOURCE_DIR}/${parser})
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(fuzz-${name} PRIVATE ${sanitizers} -O0 -gline-tables-only)
  target_link_options(fuzz-${name} PRIVATE ${sanitizers})
  target_include_directories(fuzz-${name} PRIVATE ${PROJECT_SOURCE_DIR}/plugins/spirv)
  target_link_libraries(fuzz-${name} PRIVATE omp-spirv-common ${ARGN})
endfunction()

add_fuzzer(image ImageFuzzer.cpp common/Image.cpp)
target_sources(fuzz-image PRIVATE ${PROJECT_SOURCE_DIR}/common/ManifestJson.cpp)
add_fuzzer(messages MessagesFuzzer.cpp plugins/spirv/queue/MessageText.cpp -Wl,--wrap=asprintf)
target_sources(fuzz-messages PRIVATE ${PROJECT_SOURCE_DIR}/plugins/spirv/queue/FortranOutput.cpp)
add_fuzzer(module ModuleFuzzer.cpp plugins/spirv/kernels/SpirvModule.cpp omp-spirv-plugin)
