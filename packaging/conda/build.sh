#!/bin/bash
set -euo pipefail
# A prefix of its own, since it has commands named `clang` and `clang++`.
home=$PREFIX/opt/omp-spirv
# Here PoCL shares the environment, which thus stands for the folder that scripts/setup makes.
mkdir -p "$home/deps"
ln -s ../../.. "$home/deps/pocl"

# PoCL links kernels through clang 19's driver, which cannot read the configuration files that lie
# beside clang 22. So it is told that clang is in another folder, where it finds only `ld`.
mkdir -p "$home/deps/linker" "$PREFIX/etc/conda/env_vars.d"
ln -s ../../../../bin/ld "$home/deps/linker/ld"
echo "{\"POCL_PATH_CLANG\": \"$home/deps/linker/clang\"}" >"$PREFIX/etc/conda/env_vars.d/omp-spirv.json"

cmake -B build-conda -G Ninja -DBUILD_TESTING=OFF "-DCMAKE_INSTALL_PREFIX=$home" \
  "-DCMAKE_C_COMPILER=$PREFIX/bin/clang" "-DCMAKE_CXX_COMPILER=$PREFIX/bin/clang++" \
  "-DCMAKE_PREFIX_PATH=$PREFIX" "-DOMP_SPIRV_DEPS=$home/deps" \
  "-DOMP_SPIRV_TRANSLATOR=$PREFIX/bin/llvm-spirv-19" \
  "-DOMP_SPIRV_LIBDEVICE=$PREFIX/nvvm/libdevice/libdevice.10.bc" \
  "-DOMP_SPIRV_OCML=$PREFIX/lib/amdgcn/bitcode/ocml.bc"
cmake --build build-conda --parallel "$CPU_COUNT" --target install
