find_package(Threads REQUIRED)
find_package(SPIRV-Tools REQUIRED CONFIG)
find_path(OMP_SPIRV_OPENCL_HEADERS CL/cl_icd.h REQUIRED)
find_path(OMP_SPIRV_LEVEL_ZERO_HEADERS level_zero/ze_api.h REQUIRED)

# The unit tests link the same objects.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(rtl|prebuild/Main)\\.cpp$")
add_library(omp-spirv-plugin STATIC ${sources})
target_include_directories(omp-spirv-plugin PUBLIC .)
target_include_directories(omp-spirv-plugin SYSTEM PUBLIC ${OMP_SPIRV_OPENCL_HEADERS}
                                                          ${OMP_SPIRV_LEVEL_ZERO_HEADERS})
target_link_libraries(omp-spirv-plugin PUBLIC omp-spirv-common Threads::Threads ${CMAKE_DL_LIBS}
                                       PRIVATE SPIRV-Tools-static)
set_source_files_properties(backends/opencl/Drivers.cpp PROPERTIES
                            COMPILE_DEFINITIONS OMP_SPIRV_DEPS="${OMP_SPIRV_DEPS}")

add_library(omptarget.rtl.spirv SHARED rtl.cpp)
target_link_libraries(omptarget.rtl.spirv PRIVATE omp-spirv-plugin)
# Its threads and the drivers' outlive any dlclose.
target_link_options(omptarget.rtl.spirv PRIVATE
                    LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
install(TARGETS omptarget.rtl.spirv LIBRARY DESTINATION ${OMP_SPIRV_LIB_DIR})

add_executable(spirv-prebuild prebuild/Main.cpp)
target_link_libraries(spirv-prebuild PRIVATE omp-spirv-plugin)
set_target_properties(spirv-prebuild PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${OMP_SPIRV_LIBEXEC_DIR})
install(TARGETS spirv-prebuild RUNTIME DESTINATION ${OMP_SPIRV_LIBEXEC_DIR})
