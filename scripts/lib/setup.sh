# shellcheck shell=bash disable=SC2034
# Set-up steps shared by scripts/run, scripts/test and scripts/lint. All talk goes to standard error,
# so that `scripts/run --json` prints JSON alone.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build

build_packages=(
  g++ cmake ninja-build pkg-config python3-glad
  libglfw3-dev libgl1 libgl1-mesa-dri libimgui-dev libfreetype-dev fonts-inter fonts-jetbrains-mono
  libstb-dev libhwy-dev libcli11-dev nlohmann-json3-dev libfmt-dev libboost-context-dev libdw-dev
  zlib1g-dev libzip-dev libcgif-dev libpng-dev libjpeg-dev libexif-dev libwebp-dev libheif-dev libtiff-dev
  libtomlplusplus-dev liblcms2-dev libavformat-dev libavcodec-dev libavdevice-dev libswscale-dev
  libfontconfig-dev libfribidi-dev fonts-dejavu-core fonts-wqy-microhei fonts-freefont-ttf
  # The CPU's matrix product, and cuBLAS's work for users' programs where there is no GPU.
  libopenblas0-pthread
  # The OpenCL and OpenACC back ends; the program does without them.
  '?ocl-icd-libopencl1' '?pocl-opencl-icd' '?gcc-offload-nvptx'
  # Only newer releases split libheif's decoders out.
  '?libheif-plugin-libde265' '?libheif-plugin-dav1d'
)
test_packages=(ocl-icd-libopencl1 pocl-opencl-icd xauth libgtest-dev python3-pil python3-numpy python3-scipy python3-xlib xvfb x11-apps xdotool clang ffmpeg gfortran python3-pip)

# shellcheck source=scripts/lib/toolkit.sh
source "$root/scripts/lib/toolkit.sh"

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

# For an older g++ or pip, which only some computers need.
obtain_package() {
  command -v apt-get >/dev/null && ! is_installed "$1" && { ((EUID == 0)) || command -v sudo >/dev/null; } || return 1
  as_root apt-get update -qq >&2 || true
  is_offered "$1" && (install_packages "$1")
}

# prepare_toolkit WITH_LIBRARIES(ON|OFF): sets `toolkit_options` for CMake. NVIDIA's libraries are large, so
# they are downloaded only where a GPU can run them, or where their variants are to be compiled anyway.
prepare_toolkit() {
  choose_toolkit download
  if [[ -z $nvcc ]]; then
    say "going on without CUDA: kernels will run on the emulator only"
    # It makes the PTX that the interpreter runs.
    install_packages clang
    toolkit_options=(-DWARPGLASS_CUDA=OFF)
    return
  fi
  if [[ $1 == ON || ${#gpus[@]} != 0 ]] && [[ ! -e $build/libraries-unavailable ]] && ! download_libraries; then
    say "their variants will be listed as unavailable. Delete build/libraries-unavailable to look for them again."
    mkdir -p "$build"
    touch "$build/libraries-unavailable"
  fi
  if [[ ! -e $build/disassembler-unavailable ]] && ! download_disassembler; then
    say "SASS will not be shown. Delete build/disassembler-unavailable to look for the disassembler again."
    mkdir -p "$build"
    touch "$build/disassembler-unavailable"
  fi
  toolkit_options=("-DCMAKE_CUDA_COMPILER=$nvcc" "-DCMAKE_CUDA_HOST_COMPILER=$host_cxx" "-DWARPGLASS_TRIAL_KEY=$trial_key"
    "-DWARPGLASS_NPP_ROOT=$(library_roots | paste -sd';')")
}

# configure TESTS(ON|OFF) [CMAKE ARGS]: CMake runs only when the toolkit or the need for tests has changed.
configure() {
  local tests=$1 stamp=$build/toolkit.stamp fresh=() libraries=$1
  [[ $* != *ANY_GPU=ON* ]] || libraries=ON
  prepare_toolkit "$libraries"
  local choice="${toolkit_options[*]} ${gpus[*]}"
  if [[ -f $stamp && -f $build/build.ninja && $(<"$stamp") == "$choice" ]]; then
    if [[ $tests == OFF ]] || grep -q '^WARPGLASS_TESTS:BOOL=ON' "$build/CMakeCache.txt"; then return; fi
  else
    fresh=(--fresh)
  fi
  [[ -z $nvcc ]] || say "building with CUDA $cuda_version: $nvcc, with $host_cxx"
  env -u CUDACXX -u CUDAHOSTCXX cmake -S "$root" --preset default -B "$build" "${fresh[@]}" -DWARPGLASS_TESTS="$tests" \
    "${toolkit_options[@]}" "${@:2}" >&2 || die "CMake could not configure the build; its message is above"
  echo "$choice" >"$stamp"
}

# build_targets TARGET...
build_targets() {
  cmake --build "$build" --parallel "$(nproc)" --target "$@" >&2 || die "the build failed; the error is above"
}
