# What the scripts in this folder share. Sourced, not run.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${OMP_SPIRV_BUILD:-$root/build}
deps=${OMP_SPIRV_DEPS:-$HOME/.cache/omp-spirv/deps}
llvm=/usr/lib/llvm-22/bin

step() { printf '==> [%d:%02d] %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$*"; }

fail() {
  echo "omp-spirv: $*" >&2
  exit 1
}

# Prints the comment at the top of the running script.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "$0"; }

# Configures, and builds the given targets. A folder that exists keeps its generator and compilers.
build_targets() {
  local options=()
  [ -f "$build/CMakeCache.txt" ] ||
    options=(-G Ninja "-DCMAKE_C_COMPILER=$llvm/clang" "-DCMAKE_CXX_COMPILER=$llvm/clang++")
  step "Building in $build"
  cmake -S "$root" -B "$build" "${options[@]}" "-DOMP_SPIRV_DEPS=$deps" --log-level=WARNING
  cmake --build "$build" --parallel "$(nproc)" --target "$@"
}
