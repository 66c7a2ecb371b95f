# shellcheck shell=bash disable=SC2034
# Finds a CUDA compiler that works on this computer, or downloads one. The build scripts source this file.
# The program carries a copy and calls toolkit_main, so that both choose in the same way.

# What choose_toolkit sets. `nvcc` is empty if there is none.
nvcc='' host_cxx='' cuda_version='' trial_key=''
# A pair of compilers that is known to work, and so needs no trial: the one that built the program.
built_nvcc='' built_host_cxx='' built_trial_key=''

say() { printf 'warpglass: %s\n' "$*" >&2; }

# obtain_package NAME: the build scripts replace this with one that asks apt.
obtain_package() { return 1; }

cache=${XDG_CACHE_HOME:-}
[[ $cache == /* ]] || cache=${HOME:-/nonexistent}/.cache
cache+=/warpglass
# CMake and nvcc cannot use a toolkit whose path has a space.
if [[ $cache == *' '* ]]; then
  cache=/var/tmp/warpglass-$EUID
  # Anybody may write to /var/tmp, so a folder of that name could be someone else's.
  mkdir -m 700 "$cache" 2>/dev/null || [[ -O $cache && ! -L $cache ]] || cache=/nonexistent
fi

# at_least 12.10 12.8
at_least() { [[ $(printf '%s\n' "$1" "$2" | sort -V | head -n 1) == "$2" ]]; }

# Sets `gpus` to the architectures that Warpglass can use here, oldest first, and `driver_cuda` to the newest
# major version of CUDA that their driver runs. Both are empty without such a GPU.
read_gpus() {
  local driver capability found=()
  driver_cuda=''
  while IFS=', ' read -r driver capability; do
    [[ $driver =~ ^[0-9]+\. && $capability =~ ^[0-9]+\.[0-9]$ ]] || continue
    if ((${driver%%.*} < 525)); then
      say "passing over a GPU: its driver is $driver, and CUDA 12 needs 525 or newer"
    elif ((${capability/./} < 61)); then
      say "passing over a GPU: its compute capability is $capability, and Warpglass needs 6.1 or newer"
    else
      found+=("${capability/./}")
      driver_cuda=$((${driver%%.*} < 580 ? 12 : 13))
    fi
  done < <(nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null)
  read -ra gpus <<<"$(printf '%s\n' "${found[@]}" | sort -nu | tr '\n' ' ')"
}

glibc_version() { getconf GNU_LIBC_VERSION | cut -d' ' -f2; }

# CUDA 13 needs driver 580 and compute capability 7.5. Before 13.2, its headers collide with those of glibc 2.42.
wanted_cuda_version() {
  if [[ $driver_cuda == 12 ]] || ((${gpus[0]:-75} < 75)); then
    echo 12.9
  elif at_least "$(glibc_version)" 2.42; then
    echo 13.2
  else
    echo 13.0
  fi
}

# host_compilers NVCC: the usual g++ before older ones, and last one that came with the toolkit.
host_compilers() {
  local name
  for name in "${CUDAHOSTCXX:-}" "$built_host_cxx" g++ g++-{20..11} "${1%/*}/$(uname -m)-conda-linux-gnu-g++"; do
    [[ -z $name ]] || command -v -- "$name" || true
  done | while read -r name; do printf '%s\t%s\n' "$(realpath "$name")" "$name"; done | awk -F'\t' '!seen[$1]++ { print $2 }'
}

# compiles NVCC HOST_CXX ARCHITECTURE: builds a small program. Sets `trial_key`, or else `trial_error`.
compiles() {
  trial_key=$({ stat -Lc '%n %s %Y' "$1" "$2"; glibc_version; echo "$3"; } | cksum | cut -d' ' -f1)
  [[ $trial_key != "$built_trial_key" && ! -e $cache/trials/$trial_key ]] || return 0
  local folder log status=0
  folder=$(mktemp -d 2>&1) || { trial_error=$folder; return 1; }
  printf '%s\n' '#include <'{algorithm,chrono,cmath,memory,string}'>' \
    '__global__ void root(float* x) { *x = sqrtf(*x); }' 'int main() { root<<<1, 1>>>(nullptr); }' >"$folder/trial.cu"
  log=$(LC_ALL=C TMPDIR=$folder "$1" -ccbin "$2" -std=c++20 -w "-arch=sm_$3" "$folder/trial.cu" -o "$folder/trial" 2>&1) || status=$?
  [[ -s $folder/trial ]] || status=1
  rm -rf "$folder"
  if ((status == 0)); then
    { mkdir -p "$cache/trials" && touch "$cache/trials/$trial_key"; } 2>/dev/null || true
    return 0
  fi
  trial_error=$(sed -nE 's/.*(error|fatal)[^:]*: +(#error -- )?//p' <<<"$log" | head -n 1)
  trial_error=${trial_error:-${log%%$'\n'*}}
  trial_error=${trial_error%% The nvcc flag*}
  trial_error=${trial_error:-it gave no message}
  return 1
}

# find_host_compiler NVCC: sets `host_cxx` to the first with which it compiles.
find_host_compiler() {
  local candidate major newest=99 tried=() architecture=75
  ((${#gpus[@]} == 0)) || architecture=${gpus[-1]}
  for _ in installed obtained; do
    while read -r candidate; do
      major=$("$candidate" -dumpversion 2>/dev/null) || major=0
      [[ " ${tried[*]} " != *" $candidate "* && ${major%%.*} -le $newest ]] || continue
      tried+=("$candidate")
      if compiles "$1" "$candidate" "$architecture"; then
        host_cxx=$candidate
        return 0
      fi
      say "passing over $1 with $candidate: ${trial_error:0:200}"
      if [[ $trial_error =~ later\ than\ ([0-9]+) ]]; then newest=${BASH_REMATCH[1]}; fi
    done < <(host_compilers "$1")
    ((${#tried[@]})) || say "passing over $1: it needs g++, and none is installed"
    if ((newest == 99)) || command -v "g++-$newest" >/dev/null || ! obtain_package "g++-$newest"; then return 1; fi
  done
  return 1
}

# try_toolkit NVCC: succeeds if it does all that is wanted. One that only does some is kept in `second_best`.
try_toolkit() {
  local version known lack=''
  version=$("$1" --version 2>/dev/null | sed -n 's/.*release \([0-9]*\.[0-9]*\).*/\1/p') || true
  known=" $("$1" --list-gpu-arch 2>/dev/null | tr -dc '0-9\n' | tr '\n' ' ')" || true
  if [[ -z $version ]]; then
    lack='it does not start, or does not say its version'
  elif [[ $1 == *' '* ]]; then
    lack='its path has a space, which CMake cannot use'
  elif ! at_least "$version" 12.0; then
    lack="it is CUDA $version, and Warpglass needs 12.0 or newer"
  elif ((${#gpus[@]})) && ((${version%.*} > driver_cuda)); then
    lack="it is CUDA $version, and the driver runs only CUDA $driver_cuda"
  elif ((${#gpus[@]})) && [[ $known != *" ${gpus[-1]} "* ]]; then
    lack="CUDA $version cannot build for this GPU, which is sm_${gpus[-1]}"
  fi
  if [[ -n $lack ]]; then
    say "passing over $1: $lack"
    return 1
  fi
  find_host_compiler "$1" || return 1
  if ((${#gpus[@]})) && [[ $known != *" ${gpus[0]} "* ]]; then
    lack="CUDA $version cannot build for one of the GPUs, which is sm_${gpus[0]}"
  elif ((${#gpus[@]})) && ! at_least "$version" 12.8; then
    lack="it is CUDA $version, and running your own kernels on the GPU takes 12.8 or newer"
  fi
  if [[ -z $lack ]]; then
    nvcc=$1 cuda_version=$version
    return 0
  fi
  say "looking for a better one than $1: $lack"
  ((${#second_best[@]})) || second_best=("$1" "$host_cxx" "$version" "$trial_key")
  return 1
}

# Downloads are folders in the cache. One counts only once it holds the file `complete`.
downloads() {
  local marker
  for marker in "$cache"/$1/complete; do [[ ! -e $marker ]] || echo "${marker%/complete}"; done
}

nvcc_in() { compgen -G "$1/nvidia/cu*/bin/nvcc" || echo "$1/bin/nvcc"; }

installed_toolkits() {
  local download name
  {
    command -v -- "${CUDACXX:-}" || [[ -z ${CUDACXX:-} ]] || say "passing over CUDACXX: there is no program $CUDACXX"
    echo "$built_nvcc"
    downloads 'cuda-*' | while read -r download; do nvcc_in "$download"; done
    type -ap nvcc || true
    printf '%s/bin/nvcc\n' "${CUDA_HOME:-/usr/local/cuda}" /usr/local/cuda /opt/cuda "$cache/cuda"
  } | while read -r name; do [[ ! -x $name ]] || printf '%s\t%s\n' "$(realpath "$name")" "$name"; done |
    awk -F'\t' '!seen[$1]++ { print $2 }'
}

end_download() {
  trap '' INT TERM HUP PIPE
  if [[ -n $job ]]; then { kill -KILL -- "-$job" "$job" || true; wait; } 2>/dev/null || true; fi
  [[ -e $folder/complete ]] || rm -rf "$folder"
  rm -rf "$scratch"
}

# fetch FOLDER ABOUT_MB COMMAND...: runs the command, which fills the folder, and reports its progress.
# If it fails or is interrupted, the folder is removed.
fetch() {
  local folder=$1 expected=$2 script=$BASHPID
  shift 2
  if ! mkdir -p "$cache" 2>/dev/null || [[ ! -w $cache ]]; then
    say "cannot write to $cache. Set XDG_CACHE_HOME to another place"
    return 1
  fi
  (
    flock -n 9 || { say "waiting for another download to end"; flock 9; }
    [[ ! -e $folder/complete ]] || exit 0
    # Those of a run that was killed outright.
    for stale in "$cache"/*.download; do rm -rf "${stale%.download}" "$stale"; done
    scratch=$folder.download job=''
    trap end_download EXIT
    trap 'exit 130' INT TERM HUP PIPE
    rm -rf "$folder"
    mkdir "$scratch" || exit 1
    TMPDIR=$scratch CONDA_PKGS_DIRS=$scratch setsid "$@" >"$scratch/log" 2>&1 9>&- &
    job=$!
    for ((tick = 1; ; ++tick)); do
      kill -0 "$job" 2>/dev/null || break
      # A signal to the script alone does not reach this subshell, but gives it a new parent.
      read -r _ _ _ parent _ <"/proc/$BASHPID/stat"
      ((parent == script)) || exit 130
      ((tick % 10)) || say "$(du -smc "$scratch" "$folder" 2>/dev/null | tail -n 1 | cut -f1) MB of about $expected MB"
      sleep 0.3
    done
    if ! wait "$job"; then
      say "that failed: $(grep -v '^\s*$' "$scratch/log" | tail -n 1 | cut -c1-300)"
      exit 1
    fi
    job=''
    # The wheels leave out links that nvcc and CMake look for.
    for root in "$folder"/nvidia/cu1*; do
      [[ ! -e $root/lib/libcudart_static.a ]] || { ln -s lib "$root/lib64" && (cd "$root/lib" && ln -s libcudart.so.* libcudart.so); }
    done
    touch "$folder/complete"
  ) 9>"$cache/lock" || { (($? != 130)) || exit 130; return 1; }
}

find_pip() {
  local python
  for python in python3 /usr/bin/python3; do
    if "$python" -m pip --version >/dev/null 2>&1; then pip=("$python" -m pip) && return; fi
  done
  return 1
}

# fetch_wheel FOLDER ABOUT_MB WHAT REQUIREMENT
fetch_wheel() {
  if ! find_pip && ! { obtain_package python3-pip && find_pip; }; then
    say "passing over NVIDIA's wheels: downloading them takes pip, and it is not installed"
    return 1
  fi
  say "downloading $3, as NVIDIA's wheels from PyPI, into $1"
  fetch "$1" "$2" "${pip[@]}" install --target "$1" --no-user --no-cache-dir --no-compile --only-binary :all: "$4"
}

# fetch_wheels FOLDER ABOUT_MB VERSION PARTS: NVIDIA's package cuda-toolkit pins the versions of its parts.
fetch_wheels() { fetch_wheel "$1" "$2" "$4 of CUDA $3" "cuda-toolkit[$4]==$3.*"; }

# fetch_conda FOLDER ABOUT_MB VERSION PACKAGE...
fetch_conda() {
  local tool
  for tool in micromamba mamba conda; do
    command -v "$tool" >/dev/null || continue
    say "downloading ${*:4} of CUDA $3 from conda-forge into $1"
    fetch "$1" "$2" "$tool" create -y -q -p "$1" --override-channels -c conda-forge "${@:4}" "cuda-version=$3"
    return
  done
  say "passing over conda-forge: none of micromamba, mamba and conda is installed"
  return 1
}

download_toolkit() {
  local version folder
  version=$(wanted_cuda_version)
  folder=$cache/cuda-$version-wheels
  if [[ $version == 12.* ]]; then
    say "passing over NVIDIA's wheels: this driver or GPU needs CUDA $version, and its wheels have no nvcc"
  elif [[ -z $(host_compilers /) ]]; then
    say "passing over NVIDIA's wheels: they need g++, and none is installed"
  elif [[ ! -e $folder/complete ]] && fetch_wheels "$folder" 750 "$version" nvcc,crt,nvvm,cudart,cccl,nvrtc &&
    try_toolkit "$(nvcc_in "$folder")"; then
    return 0
  fi
  folder=$cache/cuda-$version-conda
  [[ ! -e $folder/complete ]] && fetch_conda "$folder" 2000 "$version" cuda-nvcc cuda-nvrtc && try_toolkit "$(nvcc_in "$folder")"
}

# choose_toolkit [download]
choose_toolkit() {
  local candidate second_best=()
  nvcc='' cuda_version=''
  read_gpus
  if [[ ${CUDACXX:-} == none ]]; then
    say "CUDACXX is none, so no CUDA compiler is used"
  else
    while read -r -u 8 candidate; do
      if try_toolkit "$candidate"; then return; fi
    done 8< <(installed_toolkits)
    if [[ ${1:-} == download ]] && download_toolkit; then return; fi
  fi
  nvcc=${second_best[0]:-} host_cxx=${second_best[1]:-} cuda_version=${second_best[2]:-} trial_key=${second_best[3]:-}
}

toolkit_of() { dirname "$(dirname "$(realpath "$1")")"; }

# Folders with `include` and `lib` in them: the toolkit's, and those of libraries that were downloaded for it.
library_roots() {
  local root folder
  {
    [[ -z $nvcc ]] || toolkit_of "$nvcc"
    downloads "libraries-${cuda_version:-*}-*"
    # Earlier releases kept NPP here.
    echo "$cache/npp-$cuda_version"
  } | while read -r root; do
    for folder in "$root" "$root/targets/$(uname -m)-linux" "$root"/nvidia/*; do
      [[ ! -d $folder/include ]] || echo "$folder"
    done
  done
}

# Downloads whichever of NPP, cuBLAS, cuFFT and cuSPARSE the toolkit lacks.
download_libraries() {
  local pair root missing=() packages=() folder
  for pair in npp:npp.h cublas:cublas_v2.h cufft:cufft.h cusparse:cusparse.h; do
    while read -r root; do
      [[ ! -e $root/include/${pair#*:} ]] || continue 2
    done < <(library_roots)
    missing+=("${pair%:*}") packages+=("lib${pair%:*}-dev")
  done
  ((${#missing[@]})) || return 0
  folder=$cache/libraries-$cuda_version-$(IFS=-; echo "${missing[*]}")
  # cuSPARSE does not load without it.
  [[ ${missing[-1]} != cusparse ]] || missing+=(nvjitlink)
  fetch_wheels "$folder" $((600 * ${#packages[@]})) "$cuda_version" "$(IFS=,; echo "${missing[*]}")" ||
    fetch_conda "$folder" $((600 * ${#packages[@]})) "$cuda_version" "${packages[@]}"
}

find_disassembler() {
  local folder
  {
    downloads 'disassembler-*' | while read -r folder; do compgen -G "$folder/nvidia/*/bin/nvdisasm" || echo "$folder/bin/nvdisasm"; done
    [[ -z $nvcc ]] || echo "$(toolkit_of "$nvcc")/bin/nvdisasm"
    type -p nvdisasm || true
  } | while read -r folder; do [[ ! -x $folder ]] || echo "$folder"; done | sed -n 1p
}

# Its wheels begin with CUDA 13.2, and read the code of older compilers too.
download_disassembler() {
  [[ -z $(find_disassembler) ]] || return 0
  local folder=$cache/disassembler-13
  fetch_wheel "$folder" 10 "the disassembler" 'nvidia-cuda-nvdisasm==13.*' || fetch_conda "$folder" 10 "$cuda_version" cuda-nvdisasm
}

# download_python numba|triton: for the python3 on the PATH, unless that has the package.
download_python() {
  local version module=triton requirements=('triton==3.9.*') folder
  if [[ $1 == numba ]]; then
    version=$(wanted_cuda_version)
    module=numba_cuda requirements=("numba-cuda[cu${version%.*}]==0.30.*" "cuda-toolkit==$version.*")
  fi
  version=$(python3 -c 'import sys; print(*sys.version_info[:2], sep=".")') || return 1
  folder=$cache/python-$version-$1
  if [[ -e $folder/complete ]] || python3 -c "import importlib.util as u, sys; sys.exit(not u.find_spec('$module'))"; then return 0; fi
  if ! find_pip && ! { obtain_package python3-pip && find_pip; }; then
    say "installing $1 takes pip, and it is not installed"
    return 1
  fi
  say "downloading $1 from PyPI into $folder"
  fetch "$folder" 1000 "${pip[@]}" install --target "$folder" --python-version "$version" --no-user --no-cache-dir \
    --only-binary :all: "${requirements[@]}"
}

# toolkit_main find|download[-numba][-triton][-libraries][-disassembler] BUILT_NVCC BUILT_HOST_CXX BUILT_TRIAL_KEY: prints lines of NAME=VALUE.
toolkit_main() {
  built_nvcc=$2 built_host_cxx=$3 built_trial_key=$4
  choose_toolkit "${1%%-*}"
  local package
  for package in numba triton; do
    if [[ $1 == *-$package* ]]; then download_python "$package" || echo "python_missing=$package"; fi
  done
  if [[ $1 == *-libraries* && -n $nvcc ]]; then download_libraries || echo libraries_missing=yes; fi
  if [[ $1 == *-disassembler && -n $nvcc ]]; then download_disassembler || true; fi
  printf '%s\n' "nvcc=$nvcc" "host_cxx=$host_cxx" "version=$cuda_version" "cache=$cache" "disassembler=$(find_disassembler)"
  library_roots | sed 's/^/library_root=/'
}
