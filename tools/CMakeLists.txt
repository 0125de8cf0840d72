set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_subdirectory(clang)
add_subdirectory(flang)
add_subdirectory(info)

configure_file(env.sh.in ${PROJECT_BINARY_DIR}/env.sh @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/env.sh DESTINATION .)
