# Where the exports and --keep go. A file appears whole or not at all, and replaces only an export.
# shellcheck shell=bash disable=SC2154

# Within the first two lines of every export.
declare -A EXPORT_MARK=([json]='"format": "slipstream-ab"' [markdown]='<!-- slipstream ab -->')
made_keep_dir=0

is_stdout() {
    [[ $1 == - || $1 == /dev/stdout ]]
}

exports_to_stdout() {
    is_stdout "${export_path[json]-}" || is_stdout "${export_path[markdown]-}"
}

# A pipe or a device is written to, where a file is replaced.
is_stream() {
    is_stdout "$1" || [[ $1 == /dev/stderr || $1 == /dev/fd/* || -p $1 || -c $1 ]]
}

# can_export FORMAT: says why, if not
can_export() {
    local path=${export_path[$1]} directory
    directory=$(dirname -- "$(realpath -m -- "$path")")
    if is_stream "$path"; then
        return 0
    elif [[ -d $path || $path == */ ]]; then
        say "--export-$1: $path is a directory"
    elif ! [[ -d $directory && -w $directory && (-w $path || ! -e $path) ]]; then
        say "--export-$1: cannot write $path"
    elif [[ -s $path ]] && ! grep -qaF -- "${EXPORT_MARK[$1]}" < <(head -n 2 -- "$path"); then
        say "--export-$1: $path is not an earlier export, so ab will not replace it"
    else
        return 0
    fi
    return 1
}

exports_collide() {
    ((${#export_path[@]} == 2)) &&
        [[ $(realpath -m -- "${export_path[json]}") == "$(realpath -m -- "${export_path[markdown]}")" ]]
}

# Finds out before the runs what would stop their results from being saved.
prepare_saving() {
    local format
    if [[ -n $keep_dir ]]; then
        mkdir -- "$keep_dir" || exit 2
        made_keep_dir=1
    fi
    for format in "${!export_path[@]}"; do
        can_export "$format" || exit 2
    done
    ! exports_collide || usage_error "--export-json and --export-markdown name the same file"
}

remove_unused_keep_dir() {
    ((made_keep_dir == 0)) || rmdir --ignore-fail-on-non-empty -- "$keep_dir"
}

keep_outputs() {
    local arm file
    for arm in "${arms[@]}"; do
        for file in "$work/$arm".{*.stdout,*.file*,report.*}; do
            [[ ! -e $file ]] || cp -- "$file" "$keep_dir/" || return
        done
    done
}

# replace_file SOURCE PATH
replace_file() {
    local path draft
    path=$(realpath -m -- "$2")
    draft=$(mktemp -- "${path%/*}/.slipstream-ab.XXXXXXXX") || return
    cat -- "$1" >"$draft" && chmod '=rw' -- "$draft" && mv -T -- "$draft" "$path" && return
    rm -f -- "$draft"
    return 1
}

save_export() {
    local source=$work/results.$1 path=${export_path[$1]}
    if is_stdout "$path"; then
        cat -- "$source"
    elif is_stream "$path"; then
        cat -- "$source" >>"$path"
    else
        can_export "$1" && without_interruption replace_file "$source" "$path"
    fi
}

save_results() {
    local format failed=0
    for format in "${!export_path[@]}"; do
        save_export "$format" || failed=1
    done
    [[ -z $keep_dir ]] || without_interruption keep_outputs || failed=1
    ((failed == 0)) || say "the results could not all be saved"
    return "$failed"
}
