# `rtl-tests` drives the plugin through rtl.h alone. The .test files run it on each driver.
set(modules_dir ${CMAKE_CURRENT_BINARY_DIR}/modules)
set(kernels ${CMAKE_CURRENT_SOURCE_DIR}/Inputs/kernels.cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernels})
file(MAKE_DIRECTORY ${modules_dir})
file(STRINGS ${kernels} sections REGEX "^#(el)?if defined")
foreach(section IN LISTS sections)
  string(REGEX REPLACE ".*\\((.*)\\)" "\\1" name ${section})
  set(version 1.2)
  if(name MATCHES shuffle)
    set(version 1.3)
  endif()
  add_custom_command(OUTPUT ${modules_dir}/${name}.spv DEPENDS ${kernels}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang --target=spirv64v${version} -cl-std=CL2.0 -O1 -D${name}
            -c ${kernels} -o ${modules_dir}/${name}.spv)
  list(APPEND modules ${modules_dir}/${name}.spv)
endforeach()
add_custom_target(plugin-test-modules DEPENDS ${modules})

file(GLOB tests CONFIGURE_DEPENDS Inputs/rtl/*.cpp)
add_library(rtl-test-objects OBJECT ${tests})
set_target_properties(rtl-test-objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(rtl-test-objects PRIVATE -O0)
target_link_libraries(rtl-test-objects PUBLIC omp-spirv-common GTest::gmock GTest::gtest_main)
add_dependencies(rtl-test-objects plugin-test-modules)

add_executable(rtl-tests)
target_link_libraries(rtl-tests PRIVATE rtl-test-objects omptarget.rtl.spirv)

# Stand-ins for the other kinds of driver. docs/backends.md describes them.
function(add_mock_driver name)
  list(TRANSFORM ARGN PREPEND Inputs/drivers/)
  add_library(${name} MODULE ${ARGN})
  target_include_directories(${name} PRIVATE ../level-zero Inputs/drivers
                             $<TARGET_PROPERTY:omp-spirv-plugin,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/drivers)
endfunction()
add_mock_driver(mock-opencl OpenCl.cpp)
add_mock_driver(mock-cuda ModuleApi.cpp Cuda.cpp)
set_target_properties(mock-cuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)

find_package(nlohmann_json REQUIRED)
add_mock_driver(mock-hip ModuleApi.cpp hip/CodeObject.cpp hip/Executor.cpp hip/Hip.cpp)
set_target_properties(mock-hip PROPERTIES OUTPUT_NAME amdhip64 SUFFIX .so.6
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/drivers/rocm/lib)
target_compile_definitions(mock-hip PRIVATE OMP_SPIRV_MOCK_HIP)
target_link_libraries(mock-hip PRIVATE omp-spirv-plugin nlohmann_json::nlohmann_json)
target_link_options(mock-hip PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Inputs/drivers/hip/exports.map)
