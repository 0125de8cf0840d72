file(GLOB tests CONFIGURE_DEPENDS *.cpp)

# Each executable compiles its sources as one unit, and unoptimised, which is several times quicker.
function(add_host_tests name)
  add_executable(${name} ${tests})
  target_link_libraries(${name} PRIVATE GTest::gtest_main)
  target_compile_options(${name} PRIVATE -O0)
  # libomp looks up the device count in the program's dynamic symbols.
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

add_host_tests(unit-host)
target_link_libraries(unit-host PRIVATE omp-spirv-host)

get_target_property(sources omp-spirv-host SOURCES)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/host/)
foreach(sanitizers thread address,undefined)
  string(REGEX MATCH "^[a-z]+" suffix ${sanitizers})
  add_library(omp-spirv-${suffix}-sanitizer INTERFACE)
  target_compile_options(omp-spirv-${suffix}-sanitizer INTERFACE
    -O0 -g1 -fsanitize=${sanitizers} -fno-sanitize-recover=all)
  target_link_options(omp-spirv-${suffix}-sanitizer INTERFACE -fsanitize=${sanitizers})

  add_library(omp-spirv-host-${suffix} OBJECT ${sources})
  set_target_properties(omp-spirv-host-${suffix} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(omp-spirv-host-${suffix} PUBLIC
    omp-spirv-host-options omp-spirv-${suffix}-sanitizer)
  add_host_tests(unit-host-${suffix})
  target_link_libraries(unit-host-${suffix} PRIVATE omp-spirv-host-${suffix})
endforeach()
