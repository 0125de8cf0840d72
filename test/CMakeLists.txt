configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(run-on.in run-on @ONLY
               FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CMAKE_BUILD_WITH_INSTALL_RPATH OFF)

# lit needs `test-programs` as well as `all`. They take long to build, and users do not need them.
add_custom_target(test-programs)

function(add_test_programs folder)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  if(targets)
    set_target_properties(${targets} PROPERTIES EXCLUDE_FROM_ALL ON)
    add_dependencies(test-programs ${targets})
  endif()
endfunction()

find_package(GTest REQUIRED)
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt unit/*/CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  cmake_path(RELATIVE_PATH folder OUTPUT_VARIABLE name)
  if(name MATCHES "^unit/")
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/unit)
  else()
    unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  endif()
  add_subdirectory(${folder})
  # The Level Zero driver is also for trying one's own programs, so every build has it.
  if(NOT name STREQUAL level-zero)
    add_test_programs(${folder})
  endif()
endforeach()
