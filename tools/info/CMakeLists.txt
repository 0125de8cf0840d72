find_package(nlohmann_json 3.11 REQUIRED)

add_executable(omp-spirv-info Devices.cpp EmbeddedImages.cpp Help.cpp Main.cpp Program.cpp)
target_include_directories(omp-spirv-info SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
# Its own work is no matter beside a driver's start, and the JSON library is slow to optimise.
target_compile_options(omp-spirv-info PRIVATE -O0)
# LLVM comes statically and unexported: drivers bring their own, and two libLLVM would clash.
target_link_libraries(omp-spirv-info PRIVATE
  omp-spirv-common omptarget.rtl.spirv nlohmann_json::nlohmann_json LLVMObject)
target_link_options(omp-spirv-info PRIVATE LINKER:--as-needed LINKER:--gc-sections
                                           LINKER:--exclude-libs,ALL)
set_target_properties(omp-spirv-info PROPERTIES INSTALL_RPATH $ORIGIN/../${OMP_SPIRV_LIB_DIR})
install(TARGETS omp-spirv-info DESTINATION bin)
