cmake_minimum_required(VERSION 3.25)
project(omp-spirv VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
option(BUILD_TESTING "Set up the tests, which need GoogleTest" ON)

# A prefix of its own, since our `clang` command is only for those who source env.sh.
set(OMP_SPIRV_DEFAULT_PREFIX /opt/omp-spirv)
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set_property(CACHE CMAKE_INSTALL_PREFIX PROPERTY VALUE ${OMP_SPIRV_DEFAULT_PREFIX})
endif()

# The build tree has the installed tree's layout, so every part finds the others by relative path.
set(OMP_SPIRV_LIB_DIR lib/omp-spirv)
set(OMP_SPIRV_LIBEXEC_DIR libexec/omp-spirv)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${OMP_SPIRV_LIB_DIR})
# Otherwise CMake pads a program's run path with empty entries, which mean the working folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

find_package(PkgConfig REQUIRED)
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
include(cmake/Dependencies.cmake)

add_subdirectory(common)
add_subdirectory(deviceRTL)
add_subdirectory(linker)
add_subdirectory(host)
add_subdirectory(hip)
add_subdirectory(plugins/spirv)
add_subdirectory(tools)
if(BUILD_TESTING)
  add_subdirectory(test)
endif()
include(cmake/Packaging.cmake)
