find_package(SPIRV-Tools REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/Spirv(Link|ToPtx|ToAmdgpu)\\.cpp$")
add_library(omp-spirv-linker STATIC ${sources})
target_include_directories(omp-spirv-linker PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(omp-spirv-linker SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(omp-spirv-linker PUBLIC omp-spirv-common LLVM PRIVATE SPIRV-Tools-static)
target_precompile_headers(omp-spirv-linker PRIVATE support/Llvm.h)
# The time goes in libLLVM, so optimising this code harder would only slow the build.
target_compile_options(omp-spirv-linker PRIVATE -O1)
foreach(file TRANSLATOR LIBDEVICE OCML LLD)
  set_property(SOURCE native/Retarget.cpp native/nvptx/Ptx.cpp native/amdgpu/CodeObject.cpp APPEND
               PROPERTY COMPILE_DEFINITIONS OMP_SPIRV_${file}="${OMP_SPIRV_${file}}")
endforeach()

add_executable(spirv-link SpirvLink.cpp)
target_compile_definitions(spirv-link PRIVATE OMP_SPIRV_LIB_DIR="${OMP_SPIRV_LIB_DIR}")
add_dependencies(spirv-link device-rtl)
add_executable(spirv-to-ptx SpirvToPtx.cpp)
add_executable(spirv-to-amdgpu SpirvToAmdgpu.cpp)
foreach(tool spirv-link spirv-to-ptx spirv-to-amdgpu)
  target_link_libraries(${tool} PRIVATE omp-spirv-linker)
  set_target_properties(${tool} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${OMP_SPIRV_LIBEXEC_DIR})
  install(TARGETS ${tool} RUNTIME DESTINATION ${OMP_SPIRV_LIBEXEC_DIR})
endforeach()
