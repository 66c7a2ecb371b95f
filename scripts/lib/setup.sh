# shellcheck shell=bash disable=SC2034
# Set-up steps shared by scripts/run, scripts/test and scripts/lint. All talk goes to standard error,
# so that `scripts/run --json` prints JSON alone.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build

build_packages=(
  g++ cmake ninja-build pkg-config python3-glad
  libglfw3-dev libgl1 libgl1-mesa-dri libimgui-dev libfreetype-dev fonts-inter fonts-jetbrains-mono
  libstb-dev libhwy-dev libcli11-dev nlohmann-json3-dev libfmt-dev libboost-context-dev
  zlib1g-dev libzip-dev libpng-dev libjpeg-dev libexif-dev libwebp-dev libheif-dev libtiff-dev
  libfontconfig-dev libfribidi-dev fonts-dejavu-core fonts-wqy-microhei fonts-freefont-ttf
  # The OpenCL and OpenACC back ends; the program does without them.
  '?ocl-icd-libopencl1' '?pocl-opencl-icd' '?gcc-offload-nvptx'
  # Only newer releases split libheif's decoders out.
  '?libheif-plugin-libde265' '?libheif-plugin-dav1d'
)
test_packages=(ocl-icd-libopencl1 pocl-opencl-icd xauth libgtest-dev python3-pil python3-xlib xvfb x11-apps xdotool)

say() { printf 'warpglass: %s\n' "$*" >&2; }

die() {
  say "$*"
  exit 3
}

# as_root COMMAND...
as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

is_installed() { grep -qx installed <(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null); }

is_offered() { grep -q 'Candidate: [0-9]' <(LC_ALL=C apt-cache policy "$1" 2>/dev/null); }

# install_packages NAME...: installs those that are missing. A NAME that starts with ? is skipped
# where apt does not have it, and does not by itself start an install.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "this system has no apt; going on with the libraries that it has (see docs/building.md)"
    return
  fi
  local name missing=() optional=()
  for name in "$@"; do
    if is_installed "${name#\?}"; then continue; fi
    if [[ $name == \?* ]]; then optional+=("${name#\?}"); else missing+=("$name"); fi
  done
  ((${#missing[@]})) || return 0

  say "installing with apt: ${missing[*]}${optional[*]:+ (and, if apt has them: ${optional[*]})}"
  ((EUID == 0)) || command -v sudo >/dev/null ||
    die "that needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}"
  as_root apt-get update -qq >&2 || say "apt could not refresh its lists; trying the old ones"
  for name in "${optional[@]}"; do
    if is_offered "$name"; then missing+=("$name"); fi
  done
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=600 "${missing[@]}" >&2 || die "apt could not install them; its message is above"
}

# CUDA 13 needs driver 580 and compute capability 7.5; older machines get the last CUDA 12.
wanted_cuda_version() {
  local driver capability
  if IFS=', ' read -r driver capability \
    < <(nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null) &&
    [[ $driver =~ ^[0-9]+\. && $capability =~ ^[0-9]+\.[0-9]$ ]] &&
    ((${driver%%.*} < 580 || ${capability/./} < 75)); then
    echo 12.9
  else
    echo 13.0
  fi
}

# Outside the checkout, whose path may hold a space: CMake's check of nvcc fails on one.
conda_prefix() {
  local cache=${XDG_CACHE_HOME:-$HOME/.cache}
  [[ $cache != *' '* ]] || cache=/var/tmp/warpglass-$EUID
  echo "$cache/warpglass/$1"
}

# conda_create PREFIX PACKAGE...: fails when there is no conda-like tool, or it cannot deliver.
conda_create() {
  local prefix=$1 tool
  shift
  for tool in micromamba mamba conda; do
    command -v "$tool" >/dev/null || continue
    say "installing from conda-forge into $prefix: $*"
    "$tool" create -y -q -p "$prefix" --override-channels -c conda-forge "$@" >&2
    return
  done
  return 1
}

# Prints the path of nvcc, or nothing when there is none to be had.
find_nvcc() {
  local prefix candidate
  prefix=$(conda_prefix cuda)
  for candidate in "${CUDACXX:-}" "$(command -v nvcc || true)" "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc" \
    "$prefix/bin/nvcc"; do
    if [[ -x $candidate ]]; then
      echo "$candidate"
      return
    fi
  done
  if conda_create "$prefix" cuda-nvcc cuda-nvrtc libcublas-dev libcufft-dev "cuda-version=$(wanted_cuda_version)"; then
    echo "$prefix/bin/nvcc"
  else
    say "no CUDA Toolkit: kernels will run on the emulator only. To get one, install micromamba and run this again."
  fi
}

toolkit_of() { dirname "$(dirname "$(realpath "$1")")"; }

# find_npp NVCC: prints a folder that holds NPP, if the toolkit has none and conda-forge can supply it.
find_npp() {
  local toolkit version prefix
  [[ -n $1 ]] || return 0
  toolkit=$(toolkit_of "$1")
  if compgen -G "$toolkit/include/npp.h" >/dev/null || compgen -G "$toolkit/targets/*/include/npp.h" >/dev/null; then return; fi
  version=$("$1" --version | sed -n 's/.*release \([0-9]*\.[0-9]*\).*/\1/p')
  prefix=$(conda_prefix "npp-$version")
  if compgen -G "$prefix/targets/*/include/npp.h" >/dev/null; then
    echo "$prefix"
  elif [[ -e $build/npp-unavailable ]]; then
    return
  elif conda_create "$prefix" libnpp-dev "cuda-version=$version"; then
    echo "$prefix"
  else
    say "no NPP: its variants will be listed as unavailable. Delete build/npp-unavailable to look for it again."
    mkdir -p "$build"
    touch "$build/npp-unavailable"
  fi
}

# configure TESTS(ON|OFF) [CMAKE ARGS]: CMake runs only when the toolkit or the need for tests has changed.
configure() {
  local tests=$1 nvcc npp stamp=$build/toolkit.stamp fresh=()
  nvcc=$(find_nvcc)
  npp=$(find_npp "$nvcc")
  if [[ -f $stamp && -f $build/build.ninja && $(<"$stamp") == "$nvcc $npp" ]]; then
    if [[ $tests == OFF ]] || grep -q '^WARPGLASS_TESTS:BOOL=ON' "$build/CMakeCache.txt"; then return; fi
  else
    fresh=(--fresh)
  fi
  CUDACXX=$nvcc cmake -S "$root" --preset default -B "$build" "${fresh[@]}" -DWARPGLASS_TESTS="$tests" \
    -DWARPGLASS_NPP_ROOT="$npp" "${@:2}" >&2 ||
    die "CMake could not configure the build; its message is above"
  echo "$nvcc $npp" >"$stamp"
}

# build_targets TARGET...
build_targets() {
  cmake --build "$build" --parallel "$(nproc)" --target "$@" >&2 || die "the build failed; the error is above"
}
