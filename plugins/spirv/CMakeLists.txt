# The unit tests link the same objects.
add_library(omp-spirv-plugin STATIC)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(rtl|prebuild/Main)\\.cpp$")

# Only where the compiler looks, or in CMAKE_PREFIX_PATH: one with a C library of its own, as
# conda's has, must not be given /usr/include.
macro(keep_back_end_if_found folder header)
  string(TOUPPER ${folder} name)
  find_path(OMP_SPIRV_${name}_HEADERS ${header} HINTS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES}
            NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
  if(OMP_SPIRV_${name}_HEADERS)
    target_include_directories(omp-spirv-plugin SYSTEM PUBLIC ${OMP_SPIRV_${name}_HEADERS})
  else()
    message(NOTICE "omp-spirv: the ${folder} back end is left out, since ${header} was not found. "
                   "To build it, set OMP_SPIRV_${name}_HEADERS to the folder that holds that")
    list(FILTER sources EXCLUDE REGEX "/backends/${folder}/")
    target_compile_definitions(omp-spirv-plugin PRIVATE OMP_SPIRV_WITHOUT_${name})
  endif()
endmacro()
keep_back_end_if_found(opencl CL/cl_icd.h)
keep_back_end_if_found(level_zero level_zero/ze_api.h)

target_sources(omp-spirv-plugin PRIVATE ${sources})
target_include_directories(omp-spirv-plugin PUBLIC .)
target_link_libraries(omp-spirv-plugin PUBLIC omp-spirv-common PRIVATE ${OMP_SPIRV_SPIRV_TOOLS})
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
