# The runtime is device code, so it is built by clang whatever compiles the rest.
find_program(OMP_SPIRV_RTL_CLANG clang++ PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_program(OMP_SPIRV_LLVM_LINK llvm-link PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)

set(flags --target=spirv64 -std=c++20 -O2 -ffreestanding -nostdlibinc -fno-exceptions -fno-rtti
          -fno-threadsafe-statics -fconvergent-functions -ffp-contract=off -fno-vectorize
          -fno-slp-vectorize -fno-unroll-loops -Wall -Wextra -Wno-return-type-c-linkage -Wno-pass-failed
          -I${PROJECT_SOURCE_DIR}/include)
# clang-tidy reads this, since these files are not in compile_commands.json.
list(JOIN flags "\n" flag_lines)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/compile_flags.txt "${flag_lines}\n")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_custom_command(OUTPUT ${name}.bc
    COMMAND ${OMP_SPIRV_RTL_CLANG} ${flags} -MD -MF ${name}.d -c -emit-llvm ${source}
            -o ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc
    DEPENDS ${source} DEPFILE ${name}.d VERBATIM)
  list(APPEND parts ${name}.bc)
endforeach()

set(runtime ${PROJECT_BINARY_DIR}/${OMP_SPIRV_LIB_DIR}/deviceRTL.bc)
add_custom_command(OUTPUT ${runtime} COMMAND ${OMP_SPIRV_LLVM_LINK} ${parts} -o ${runtime}
                   DEPENDS ${parts} VERBATIM)

# A library that the linker reads only for the programs that need it.
function(add_device_library name source)
  set(library ${PROJECT_BINARY_DIR}/${OMP_SPIRV_LIB_DIR}/${name}.bc)
  add_custom_command(OUTPUT ${library}
    COMMAND ${OMP_SPIRV_RTL_CLANG} ${flags} -MD -MF ${name}.d -c -emit-llvm
            ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${name}.bc -MT ${library}
    # This drops the source's path.
    COMMAND ${OMP_SPIRV_LLVM_LINK} ${name}.bc -o ${library}
    DEPENDS ${source} DEPFILE ${name}.d VERBATIM)
  set(libraries ${libraries} ${library} PARENT_SCOPE)
endfunction()
add_device_library(cpuMaths maths/CpuMaths.cpp)
add_device_library(checks checks/Checks.cpp)

# Clang insists on a runtime and copies it into every object, so it gets an empty one.
set(stand_in ${PROJECT_BINARY_DIR}/${OMP_SPIRV_LIB_DIR}/libomptarget-spirv.bc)
add_custom_command(OUTPUT ${stand_in}
  COMMAND ${OMP_SPIRV_RTL_CLANG} --target=spirv64 -x c++ -c -emit-llvm /dev/null -o ${stand_in}
  VERBATIM)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${OMP_SPIRV_LIB_DIR})
add_custom_target(device-rtl ALL DEPENDS ${runtime} ${libraries} ${stand_in})
install(FILES ${runtime} ${libraries} ${stand_in} DESTINATION ${OMP_SPIRV_LIB_DIR})
