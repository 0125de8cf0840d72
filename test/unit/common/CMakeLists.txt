add_executable(unit-common FormulaTest.cpp ImageTest.cpp ManifestJsonTest.cpp SettingsTest.cpp Sha256Test.cpp)
target_compile_options(unit-common PRIVATE -O0)
target_link_libraries(unit-common PRIVATE omp-spirv-common GTest::gtest_main)
