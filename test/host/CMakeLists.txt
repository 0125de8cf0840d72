# The host library and the plugin under each sanitizer, for sanitized-threads.c. Clang compiles that
# program, so the libraries need clang's sanitizer runtimes too.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  return()
endif()

get_target_property(plugin_sources omp-spirv-plugin SOURCES)
list(APPEND plugin_sources ${PROJECT_SOURCE_DIR}/plugins/spirv/rtl.cpp)
# Each folder is compiled as one unit, and unoptimised, which is several times quicker.
foreach(source IN LISTS plugin_sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()

foreach(sanitizer thread address)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${sanitizer})

  add_library(host-${sanitizer} SHARED ${PROJECT_SOURCE_DIR}/host/devices/PluginApi.cpp)
  target_link_libraries(host-${sanitizer} PRIVATE omp-spirv-host-${sanitizer})
  target_link_options(host-${sanitizer} PRIVATE
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/host/exports.map)
  set_target_properties(host-${sanitizer} PROPERTIES OUTPUT_NAME omptarget-spirv SOVERSION 1)
  add_custom_command(TARGET host-${sanitizer} POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy
    $<TARGET_FILE:omp-spirv-loader-hooks> ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

  add_library(plugin-${sanitizer} SHARED ${plugin_sources})
  target_include_directories(plugin-${sanitizer} PRIVATE
    $<TARGET_PROPERTY:omp-spirv-plugin,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(plugin-${sanitizer} PRIVATE
    $<TARGET_PROPERTY:omp-spirv-plugin,COMPILE_DEFINITIONS> OMP_SPIRV_DEPS="${OMP_SPIRV_DEPS}")
  target_link_libraries(plugin-${sanitizer} PRIVATE
    omp-spirv-${sanitizer}-sanitizer omp-spirv-common ${OMP_SPIRV_SPIRV_TOOLS})
  set_target_properties(plugin-${sanitizer} PROPERTIES
    OUTPUT_NAME omptarget.rtl.spirv UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endforeach()
