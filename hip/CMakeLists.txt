# HIP's headers, and what leads clang and CMake to them. The runtime is host/hip.
set(folder ${PROJECT_BINARY_DIR}/${OMP_SPIRV_LIB_DIR})
configure_file(hip.cfg.in ${folder}/hip.cfg @ONLY)
file(MAKE_DIRECTORY ${folder}/hip/lib)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${folder}/hip/include SYMBOLIC)
# Makefiles say -lamdhip64. An executable records the library's own name, so it never meets AMD's.
file(CREATE_LINK ../../libomptarget-spirv.so.1 ${folder}/hip/lib/libamdhip64.so SYMBOLIC)

install(FILES ${folder}/hip.cfg DESTINATION ${OMP_SPIRV_LIB_DIR})
install(DIRECTORY include ${folder}/hip/lib DESTINATION ${OMP_SPIRV_LIB_DIR}/hip)

set(package ${PROJECT_BINARY_DIR}/lib/cmake/hip)
configure_file(hip-config.cmake.in ${package}/hip-config.cmake @ONLY)
install(DIRECTORY ${package} DESTINATION lib/cmake)
