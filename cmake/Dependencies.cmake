# Linked statically where possible, since a driver in the same process may bring another version.
find_package(SPIRV-Tools REQUIRED CONFIG)
set(OMP_SPIRV_SPIRV_TOOLS $<IF:$<TARGET_EXISTS:SPIRV-Tools-static>,SPIRV-Tools-static,SPIRV-Tools>)

# Finds what scripts/setup takes from conda-forge. Each can be pointed elsewhere.
set(OMP_SPIRV_DEPS "$ENV{HOME}/.cache/omp-spirv/deps" CACHE PATH "Where scripts/setup installs")

find_program(OMP_SPIRV_TRANSLATOR llvm-spirv-19 HINTS ${OMP_SPIRV_DEPS}/pocl/bin
             DOC "The Khronos SPIR-V translator, for NVIDIA and AMD cards")
find_file(OMP_SPIRV_LIBDEVICE libdevice.10.bc
          HINTS ${OMP_SPIRV_DEPS}/cuda ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES nvvm/libdevice
          DOC "CUDA's maths library, for NVIDIA cards")
find_file(OMP_SPIRV_OCML ocml.bc HINTS ${OMP_SPIRV_DEPS}/rocm/lib ENV ROCM_PATH /opt/rocm
          PATH_SUFFIXES amdgcn/bitcode DOC "ROCm's maths library, for AMD cards")
find_program(OMP_SPIRV_LLD ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR} DOC "LLVM's linker, for AMD cards")

# To find what a shared library needs, conda's `ld` puts its sysroot before that library's run path.
# This prefix leads out of the sysroot again, and changes nothing when the program runs.
if(EXISTS ${LLVM_TOOLS_BINARY_DIR}/../conda-meta)
  string(REPEAT /.. 16 OMP_SPIRV_OUT_OF_SYSROOT)
endif()
