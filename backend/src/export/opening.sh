#
# Usage: sh THIS [FOLDER]
# Writes the sources and results into a new folder, and says whether each result is as it was.
# Exits with 0 if all are, 1 if one is not, and 2 if something that it needs is missing.
#
# For the same toolchain, first run:  eval "$(offload-explorer toolchains env)"
# Or use your own: LLVM_BIN is the folder of clang++, and CUDA_PATH and ROCM_PATH are the
# installations. LLVM_BIN alone also puts another clang++ into the toolchain.
# shellcheck shell=sh disable=SC2016,SC2317
set -eu

if [ -n "${TOOLCHAIN:-}" ]; then
    case $TOOLCHAIN in /*) ;; *) TOOLCHAIN=$PWD/$TOOLCHAIN ;; esac
    export LLVM_BIN="${LLVM_BIN:-$TOOLCHAIN/llvm/bin}"
    export CUDA_PATH="$TOOLCHAIN/cuda" ROCM_PATH="$TOOLCHAIN/rocm"
fi
missing='' changed=0

# need VARIABLE FILE: the variable names a folder, which has the file.
need() {
    folder=$(printenv "$1" || true)
    if [ -z "$folder" ]; then
        printf 'error: %s is not set\n' "$1" >&2
    elif [ ! -e "$folder/$2" ]; then
        printf 'error: %s is missing; it is looked for through %s\n' "$folder/${2#.}" "$1" >&2
    else
        case $folder in /*) ;; *) export "$1=$PWD/$folder" ;; esac
        return
    fi
    missing=yes
}

begin() {
    if [ -n "$missing" ]; then
        echo 'Set that, or run: eval "$(offload-explorer toolchains env)"' >&2
        exit 2
    fi
    if [ $# -gt 0 ]; then mkdir -- "$1" && results=$1; else results=$(mktemp -d offload-XXXXXX); fi || exit 2
    case $results in /*) ;; *) results=$PWD/$results ;; esac
    PATH=${LLVM_BIN:+$LLVM_BIN:}$PATH
}

enter() { mkdir "$results/$1" && cd "$results/$1"; }
write() { mkdir -p "$(dirname "./$1")" && cat >"./$1"; }
keep() { [ ! -e "./$1" ] || mv "./$1" "$results/$2"; }

# run NAME EXPECTED COMMAND...: expected is `succeeds`, `fails`, or the SHA-256 of the output.
run() {
    name=$1 expected=$2 ended=succeeds
    shift 2
    "$@" >"$results/$name" 2>"$results/$name.log" </dev/null || ended=fails
    if [ "$ended" = "$expected" ]; then
        verdict="$ended, as it did"
    elif [ "$ended" = fails ] || [ "$expected" = fails ]; then
        verdict="now $ended" changed=1
        cat "$results/$name.log" >&2
    elif ! command -v sha256sum >/dev/null; then
        verdict='succeeds; sha256sum is needed to compare it'
    elif [ "$(sha256sum <"$results/$name")" = "$expected  -" ]; then
        verdict='the same'
    else
        verdict=differs changed=1
    fi
    [ -s "$results/$name.log" ] || rm "$results/$name.log"
    [ -s "$results/$name" ] || [ "${name%.out}" = "$name" ] || rm "$results/$name"
    printf '%s: %s\n' "$name" "$verdict"
}

finish() {
    printf 'The results are in %s\n' "$results"
    exit "$changed"
}
