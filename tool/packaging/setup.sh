# shellcheck shell=bash
# What tool/run, test/run and .ci/run share. All of it prints to standard
# error, so that standard output is torch-tidy's alone.
#
#   TORCH_TIDY_BUILD  the build folder (default: build, in the checkout)
#   TORCH_TIDY_LLVM   the LLVM major version for a new build folder (default: 22)

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${TORCH_TIDY_BUILD:-$root/build}

say() { echo "${0#"$root"/}: $*" >&2; }

# Status 1 would read as "there are findings".
die() {
  say "$@"
  exit 2
}

# cached NAME: a CMake variable of the build folder, if it has one.
cached() {
  [ ! -f "$build/CMakeCache.txt" ] ||
    sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}

# An existing build folder keeps its LLVM.
llvm=$(cached LLVM_DIR | sed -n 's/.*llvm-\([0-9][0-9]*\).*/\1/p')
llvm=${llvm:-${TORCH_TIDY_LLVM:-22}}

# shellcheck disable=SC2034 # The scripts that source this use it.
build_packages=(
  cmake ninja-build g++ "clang-$llvm" "clang-tidy-$llvm" "libclang-$llvm-dev"
  "llvm-$llvm-dev" libyaml-cpp-dev libzip-dev zlib1g-dev libzstd-dev
  libflatbuffers-dev flatbuffers-compiler
)

# install_missing PACKAGE...
install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian, so these are taken to be installed: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0

  say "installing ${missing[*]}"
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq
    -o DPkg::Lock::Timeout=300)
  # One unreachable source fails the update, yet the rest may be enough.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 ||
    die "as root, run: apt-get install ${missing[*]}"
}

environments=${XDG_CACHE_HOME:-$HOME/.cache}/torch-tidy-ci

conda_client() { command -v micromamba || command -v mamba || command -v conda; }

# conda_environment PACKAGE...: prints the prefix of an environment with these.
conda_environment() {
  local prefix client
  prefix=$environments/$(printf %s "$*" | tr -c 'a-z0-9.' -)
  if [ ! -f "$prefix/complete" ]; then
    client=$(conda_client) ||
      die "install micromamba, mamba or conda, to get $* from conda-forge"
    say "installing $* from conda-forge in $prefix"
    rm -rf "$prefix"
    "$client" create --quiet --yes --prefix "$prefix" --override-channels \
      --channel conda-forge "$@" >&2 || die "cannot install $*"
    touch "$prefix/complete"
  fi
  echo "$prefix"
}

oldest_aoti() { conda_environment pytorch-cpu=2.7 python=3.13 numpy; }
newest_torch() { conda_environment pytorch-cpu=2.14 python=3.13 pybind11 numpy; }

is_configured() { [ -f "$build/build.ninja" ] || [ -f "$build/Makefile" ]; }

# configure [CMAKE_OPTION...]: an existing folder keeps its other settings.
configure() {
  local defaults=() log
  if [ ! -f "$build/CMakeCache.txt" ]; then
    say "configuring $build for LLVM $llvm"
    defaults=(-G Ninja "-DTORCH_TIDY_LLVM=$llvm")
    # Clang builds this several times faster than g++ does.
    if [ -z "${CXX:-}" ] && command -v "clang++-$llvm" >/dev/null; then
      defaults+=("-DCMAKE_C_COMPILER=clang-$llvm" "-DCMAKE_CXX_COMPILER=clang++-$llvm")
    fi
  fi
  log=$(cmake -S "$root" -B "$build" "${defaults[@]}" "$@" 2>&1) || {
    echo "$log" >&2
    die "cannot configure $build; if it is stale, delete it"
  }
}

# build_targets TARGET...: two runs at once take turns.
build_targets() {
  flock "$build" cmake --build "$build" --target "$@" \
    --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" |
    sed -u '/^ninja: no work to do/d; /Re-checking globbed directories/d' >&2 ||
    die "the build failed"
}
