find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(NETTLE REQUIRED IMPORTED_TARGET nettle)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(omp-spirv-common STATIC ${sources})
target_include_directories(omp-spirv-common PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(omp-spirv-common PUBLIC OMP_SPIRV_VERSION="${PROJECT_VERSION}")
target_link_libraries(omp-spirv-common PUBLIC Threads::Threads ${CMAKE_DL_LIBS} PRIVATE
  nlohmann_json::nlohmann_json simdjson::simdjson PkgConfig::NETTLE)
