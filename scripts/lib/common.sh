# What every script needs: where things are, and how to complain.
# shellcheck shell=bash disable=SC2034

# An install keeps its programs beside the command, and its libraries one level up. It ignores
# BUILD_DIR, which in a user's shell belongs to some other project.
scripts_dir=$(realpath -- "${BASH_SOURCE[0]%/*}/..")
if [[ -e $scripts_dir/setup ]]; then
    repo_dir=${scripts_dir%/*}
    build_dir=$(realpath -m -- "${BUILD_DIR:-$repo_dir/build}")
    shim_dir=$build_dir
    remedy="run scripts/build, or point BUILD_DIR at a build"
else
    build_dir=$scripts_dir
    shim_dir=${scripts_dir%/*}
    remedy="install Slipstream again"
fi

version() {
    cat -- "$scripts_dir/lib/VERSION"
}

say() {
    printf 'slipstream: %s\n' "$*" >&2
}

die() {
    say "$@"
    exit 2
}

usage_error() {
    die "$* (see --help)"
}

# counted NUMBER SINGULAR PLURAL
counted() {
    if [[ $1 == 1 ]]; then echo "$1 $2"; else echo "$1 $3"; fi
}

# indent MARGIN, from stdin
indent() {
    LC_ALL=C sed "s/^./$1&/"
}

# require_built NAME [DIRECTORY]
require_built() {
    local path=${2-$build_dir}/$1
    [[ -f $path ]] || die "$path is missing: $remedy"
}

# Prints one line for each GPU, and nothing on a machine without a working driver.
gpu_names() {
    local names
    names=$(nvidia-smi --query-gpu=name --format=csv,noheader 2>/dev/null) || return 0
    printf '%s\n' "$names"
}
