# The files named by --output-file. Each run starts without them, so a stale one cannot pass for new.
#
# A file that was there before waits in the directory FILE.slipstream-ab: a rename cannot fail half
# way, and the file outlives a killed ab. The directory also keeps a second ab off the same file.
# shellcheck shell=bash disable=SC2154

claimed_files=()

is_present() {
    [[ -e $1 || -L $1 ]]
}

set_aside() {
    local file=$1 shelter=$1.slipstream-ab
    [[ $file != */ && (-f $file || ! -e $file) ]] || die "--output-file: $file is not a regular file"
    ! is_present "$shelter" ||
        die "$shelter exists: the file is named twice, or another ab is using it, or one was" \
            "killed. If none is running, move back what that directory holds and remove it"
    if [[ -d $(dirname -- "$file") ]]; then
        mkdir -- "$shelter" || exit 2
    fi
    if is_present "$file" && ! mv -- "$file" "$shelter/"; then
        rmdir -- "$shelter"
        exit 2
    fi
    claimed_files+=("$file")
}

set_output_files_aside() {
    local file
    for file in "${output_files[@]}"; do
        set_aside "$file"
    done
}

restore() {
    local file=$1 shelter=$1.slipstream-ab
    local original=$shelter/${file##*/}
    [[ -d $file ]] || rm -f -- "$file"
    if is_present "$original" && ! mv -T -- "$original" "$file"; then
        say "your $file is kept as $original"
    elif [[ -d $shelter ]]; then
        rmdir -- "$shelter"
    fi
}

restore_output_files() {
    local file
    for file in "${claimed_files[@]}"; do
        restore "$file"
    done
    claimed_files=()
}
