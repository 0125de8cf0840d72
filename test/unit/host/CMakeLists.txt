file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(unit-host ${sources})
target_link_libraries(unit-host PRIVATE omp-spirv-host GTest::gtest_main)
target_compile_options(unit-host PRIVATE -O0)
# libomp looks up the device count in the program's dynamic symbols.
set_target_properties(unit-host PROPERTIES ENABLE_EXPORTS ON)
