# What the scripts in this folder share. Sourced, not run.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${OMP_SPIRV_BUILD:-$root/build}
deps=${OMP_SPIRV_DEPS:-$HOME/.cache/omp-spirv/deps}
toolchain=$deps/toolchain

step() { printf '==> [%d:%02d] %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$*"; }

fail() {
  echo "omp-spirv: $*" >&2
  exit 1
}

# Prints the comment at the top of the running script.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "$0"; }

debian_release=$(source /etc/os-release && [ "$ID" = debian ] && echo "${VERSION_ID-}") || true

# Debian's packages are for Debian 12 and 13, and for those who may install them. A build folder
# keeps the route that it was made with.
suits_debian_route() {
  [[ $debian_release = 1[23] ]] || return 1
  if [ -f "$build/CMakeCache.txt" ]; then
    ! grep -qF "=$toolchain/" "$build/CMakeCache.txt"
  else
    [ "$EUID" = 0 ] || [[ " $(id -nG) " = *" sudo "* ]] || sudo -nl apt-get &>/dev/null
  fi
}

route=${OMP_SPIRV_ROUTE:-$(suits_debian_route && echo debian || echo conda)}
case $route in
  debian) llvm=/usr/lib/llvm-22/bin ;;
  conda) llvm=$toolchain/bin PATH=$toolchain/bin:$PATH ;;
  *) fail "OMP_SPIRV_ROUTE is '$route'. Set it to debian or conda, or unset it" ;;
esac

# Usage: dependencies WHEN... Prints `SOURCE PACKAGE` for each package in dependencies.txt that is
# needed then on this route. The source is `debian`, or a folder for conda-forge's packages.
dependencies() {
  local when debian conda source package
  while IFS='|' read -r when debian conda; do
    [[ " $* " = *" ${when// /} "* ]] || continue
    if [ "$route" = debian ] && [ -n "${debian// /}" ]; then
      source=debian conda=$debian
    elif [[ $conda = *:* ]]; then
      source=${conda%%:*} conda=${conda#*:}
    else
      source=toolchain
    fi
    for package in $conda; do
      [[ $package = */* && $package != */$debian_release ]] || echo "${source// /} ${package%/*}"
    done
  done <"$root/scripts/dependencies.txt"
}

# Configures, and builds the given targets. A folder that exists keeps its generator and compilers.
build_targets() {
  local options=()
  if [ ! -f "$build/CMakeCache.txt" ]; then
    options=(-G Ninja "-DCMAKE_C_COMPILER=$llvm/clang" "-DCMAKE_CXX_COMPILER=$llvm/clang++")
    [ "$route" = debian ] || options+=("-DCMAKE_PREFIX_PATH=$toolchain")
  fi
  step "Building in $build"
  cmake -S "$root" -B "$build" "${options[@]}" "-DOMP_SPIRV_DEPS=$deps" --log-level=NOTICE
  cmake --build "$build" --parallel "$(nproc)" --target "$@"
}
