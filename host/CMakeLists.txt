find_library(OMP_SPIRV_LIBOMP omp HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# libomp's headers lie among clang's own, which another compiler must not see.
find_path(OMP_SPIRV_LIBOMP_HEADERS omp-tools.h NO_DEFAULT_PATH REQUIRED
          HINTS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include ${LLVM_INCLUDE_DIRS})
foreach(header omp.h omp-tools.h)
  configure_file(${OMP_SPIRV_LIBOMP_HEADERS}/${header} libomp/${header} COPYONLY)
endforeach()

add_library(omp-spirv-host-options INTERFACE)
target_include_directories(omp-spirv-host-options SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/libomp)
target_include_directories(omp-spirv-host-options INTERFACE ${PROJECT_SOURCE_DIR}/hip/include)
target_compile_definitions(omp-spirv-host-options INTERFACE
  OMP_SPIRV_STOCK_FOLDER="${LLVM_LIBRARY_DIR}"
  OMP_SPIRV_STOCK_SONAME="libomptarget.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}")
target_link_libraries(omp-spirv-host-options INTERFACE
  omp-spirv-common nlohmann_json::nlohmann_json ${OMP_SPIRV_LIBOMP})

# The unit tests link all but the parts that only a shared library can have.
set(shared_library_parts devices/PluginApi.cpp stock/StockCallers.cpp)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${shared_library_parts} hooks/LoaderHooks.cpp)
add_library(omp-spirv-host OBJECT ${sources})
target_link_libraries(omp-spirv-host PUBLIC omp-spirv-host-options)

add_library(omptarget-spirv SHARED ${shared_library_parts})
target_link_libraries(omptarget-spirv PRIVATE omp-spirv-host)
target_link_options(omptarget-spirv PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:-z,nodelete LINKER:-z,defs LINKER:-Bsymbolic-functions LINKER:--as-needed)
set_target_properties(omptarget-spirv PROPERTIES
  SOVERSION 1
  INSTALL_RPATH ${LLVM_LIBRARY_DIR}
  BUILD_WITH_INSTALL_RPATH ON
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_library(omp-spirv-loader-hooks MODULE hooks/LoaderHooks.cpp)
target_include_directories(omp-spirv-loader-hooks PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(omp-spirv-loader-hooks PRIVATE ${CMAKE_DL_LIBS})
target_link_options(omp-spirv-loader-hooks PRIVATE LINKER:--as-needed)
add_dependencies(omptarget-spirv omp-spirv-loader-hooks)
install(TARGETS omp-spirv-loader-hooks LIBRARY DESTINATION ${OMP_SPIRV_LIB_DIR})

# Clang links with -lomptarget.
set(link ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libomptarget.so)
add_custom_command(TARGET omptarget-spirv POST_BUILD BYPRODUCTS ${link}
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_SONAME_FILE_NAME:omptarget-spirv> ${link})
install(TARGETS omptarget-spirv LIBRARY DESTINATION ${OMP_SPIRV_LIB_DIR} NAMELINK_SKIP)
install(FILES ${link} DESTINATION ${OMP_SPIRV_LIB_DIR})
