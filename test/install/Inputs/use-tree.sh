#!/bin/bash
# Usage: use-tree.sh PREFIX. Builds and runs the CMake example with nothing but that installed tree.
set -euo pipefail
source "$1/env.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

CC=clang cmake -S "$1/share/doc/omp-spirv/examples/cmake" -B . >/dev/null
cmake --build . >/dev/null
ldd saxpy | grep -F "$1/"
timeout 120 ./saxpy | grep '(right), computed on device'
omp-spirv-info saxpy | grep Kernel
