#!/bin/bash
set -euo pipefail
# A prefix of its own, since it has commands named `clang` and `clang++`.
home=$PREFIX/opt/omp-spirv
# Here PoCL shares the environment, which thus stands for the folder that scripts/setup makes.
mkdir -p "$home/deps"
ln -s ../../.. "$home/deps/pocl"

cmake -B build-conda -G Ninja -DBUILD_TESTING=OFF "-DCMAKE_INSTALL_PREFIX=$home" \
  "-DCMAKE_C_COMPILER=$PREFIX/bin/clang" "-DCMAKE_CXX_COMPILER=$PREFIX/bin/clang++" \
  "-DCMAKE_PREFIX_PATH=$PREFIX" "-DOMP_SPIRV_DEPS=$home/deps" \
  "-DOMP_SPIRV_TRANSLATOR=$PREFIX/bin/llvm-spirv-19" \
  "-DOMP_SPIRV_LIBDEVICE=$PREFIX/nvvm/libdevice/libdevice.10.bc" \
  "-DOMP_SPIRV_OCML=$PREFIX/lib/amdgcn/bitcode/ocml.bc"
cmake --build build-conda --parallel "$CPU_COUNT" --target install
