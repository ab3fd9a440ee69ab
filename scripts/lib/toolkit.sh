# Locates the CUDA 13 toolkit and CMake. Needs common.sh.
# shellcheck shell=bash disable=SC2154

# Where scripts/setup installs them.
own_toolkit=$repo_dir/build-toolkit
own_cmake=$repo_dir/build-cmake

# Puts the CMake that scripts/setup installed, if any, first on PATH.
use_own_cmake() {
    [[ ! -x $own_cmake/bin/cmake ]] || PATH=$own_cmake/bin:$PATH
}

# check_host_compiler NVCC: fails, with the first diagnostic, if NVCC cannot compile an empty file.
# Each nvcc release rejects the GCC releases that are newer than itself.
check_host_compiler() {
    local directory diagnostics status=0
    directory=$(mktemp -d) || return
    : >"$directory/empty.cu"
    diagnostics=$(cd -- "$directory" && "$1" -c empty.cu 2>&1) || status=$?
    rm -rf -- "$directory"
    ((status)) || return 0
    say "skipping $1, which fails with this host compiler:" \
        "$(grep -m 1 -iE 'error|fatal' <<<"$diagnostics" || echo "$diagnostics")"
    return 1
}

# Prints the path of the first nvcc 13 that works with the host compiler. If CUDAToolkit_ROOT is
# set, it replaces the system's toolkits as candidates.
find_nvcc() {
    local candidates nvcc
    local -A is_checked=()
    if [[ -n ${CUDAToolkit_ROOT-} ]]; then
        candidates=("$CUDAToolkit_ROOT/bin/nvcc")
    else
        mapfile -t candidates < <(type -aP nvcc)
        candidates+=("${CUDA_HOME:-/usr/local/cuda}/bin/nvcc" /usr/local/cuda{,-13*}/bin/nvcc)
    fi
    for nvcc in "${candidates[@]}" "$own_toolkit/bin/nvcc"; do
        nvcc=$(realpath -eq -- "$nvcc") || continue
        [[ -z ${is_checked[$nvcc]-} ]] || continue
        is_checked[$nvcc]=1
        if [[ $("$nvcc" --version 2>/dev/null) == *'release 13.'* ]] &&
            check_host_compiler "$nvcc"; then
            echo "$nvcc"
            return
        fi
    done
    return 1
}
