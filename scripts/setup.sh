# shellcheck shell=bash
# Sourced by the scripts beside it. Each need_* function finds a tool or obtains it.
# They write only to standard error, so that standard output stays the program's.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
cache=$(readlink -m "${OFFLOAD_EXPLORER_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/offload-explorer}")
export OFFLOAD_EXPLORER_CACHE=$cache
export CARGO_TARGET_DIR=$root/target

readonly wasm=wasm32-unknown-unknown
readonly oldest_node=26

say() { printf '%s\n' "$*" >&2; }
fail() { say "error: $*"; exit 1; }
have() { command -v "$1" >/dev/null; }

# Runs a command in the project's folder, where cargo and rustup look for their settings.
in_root() { (cd "$root" && "$@"); }

# conda_install FOLDER ARGUMENT...: makes a conda environment, once, even if interrupted or run twice.
conda_install() {
    local prefix=$1
    shift
    [[ -e $prefix/.complete ]] && return
    have micromamba || return
    mkdir -p "${prefix%/*}" || return
    (
        flock 9 || exit
        [[ -e $prefix/.complete ]] && exit
        say "Installing ${prefix##*/} from conda-forge into $prefix"
        rm -rf "$prefix"
        micromamba create --yes --quiet --prefix "$prefix" --override-channels \
            --channel conda-forge "$@" </dev/null >&2 && touch "$prefix/.complete"
    ) 9>"$prefix.lock"
}

# Fails without apt, or without a way to be root.
apt_install() {
    local as_root=()
    have apt-get || return
    if ((EUID != 0)); then
        # sudo can ask for a password only on a terminal.
        have sudo && { [[ -t 2 ]] || sudo -n true 2>/dev/null; } || return
        as_root=(sudo)
    fi
    say "Installing $* with apt"
    # One unreachable repository need not matter to these packages.
    "${as_root[@]}" apt-get update -qq </dev/null >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "$@" </dev/null >&2
}

need_rust() {
    have cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    have cargo || fail "Rust is missing. Install it with rustup, then run this again."
    have cc || apt_install gcc libc6-dev ||
        fail "Rust needs a C compiler to link. Install gcc or clang, then run this again."
}

has_wasm() {
    local libraries
    libraries=$(in_root "$1" --print target-libdir --target "$wasm" 2>/dev/null) &&
        compgen -G "$libraries/libstd-*.rlib" >/dev/null
}

need_wasm() {
    if [[ -n ${OFFLOAD_EXPLORER_WASM_RUSTC:-} ]]; then
        has_wasm "$OFFLOAD_EXPLORER_WASM_RUSTC" ||
            fail "OFFLOAD_EXPLORER_WASM_RUSTC names no rustc with the $wasm library."
    elif ! has_wasm rustc && ! { have rustup && in_root rustup target add "$wasm" >&2 && has_wasm rustc; }; then
        fail "Rust's $wasm library is missing, and rustup could not supply it." \
            "Install your distribution's package of it (Debian: libstd-rust-dev-wasm32)."
    fi
}

has_node() {
    local version
    have npm && version=$(node --version 2>/dev/null) && version=${version#v} &&
        ((${version%%.*} >= oldest_node))
}

need_node() {
    local prefix=$cache/tools/node-$oldest_node
    if ! has_node && conda_install "$prefix" "nodejs=$oldest_node"; then
        export PATH=$prefix/bin:$PATH
    fi
    has_node || fail "Node.js $oldest_node or later and npm are needed to build the page." \
        "Install them, or put micromamba on PATH, which gets them without root."
}

need_build_tools() {
    need_rust
    need_wasm
    need_node
}

has_lit() {
    have python3 && compgen -G '/usr/lib/llvm-*/build/utils/lit/lit.py' >/dev/null
}

# Debian has lit, FileCheck and split-file only under a version's name. The pattern finds its default.
need_lit() {
    has_lit ||
        apt_install '?name(^llvm-[0-9]+-tools$)?reverse-depends(?reverse-depends(?exact-name(llvm-dev)))' || true
    has_lit || fail "The tests need lit and FileCheck (Debian: llvm-N-tools). Install that, then run this again."
}

has_venv() { python3 -c 'import ensurepip, venv' 2>/dev/null; }

# The environment keeps a copy of the list that it was made from, and is remade when the list changes.
need_python_tools() {
    local prefix=$cache/tools/python list=$root/scripts/requirements.txt
    has_venv || apt_install python3 python3-venv ||
        fail "The tests need Python with venv (Debian: python3-venv). Install that, then run this again."
    mkdir -p "${prefix%/*}"
    (
        flock 9 || exit
        cmp --silent "$list" "$prefix/requirements.txt" && [[ -x $prefix/bin/python ]] && exit
        say "Installing the tests' Python programs from PyPI into $prefix"
        python3 -m venv --clear "$prefix" >&2 &&
            "$prefix/bin/pip" install --quiet --disable-pip-version-check --requirement "$list" </dev/null >&2 &&
            cp "$list" "$prefix/requirements.txt"
    ) 9>"$prefix.lock" || fail "The packages in $list could not be installed."
}

# Debian's package comes last, because installing it starts a service.
need_postgres() {
    local prefix=$cache/tools/postgresql
    # Tests under root run it as nobody, who cannot enter root's home.
    ((EUID != 0)) || prefix=/opt/offload-explorer-tests/postgresql
    compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null ||
        conda_install "$prefix" postgresql=18 || apt_install postgresql ||
        fail "The tests need PostgreSQL 15 or later. Install it, or put micromamba on PATH."
}

# Unpacked and not installed, so that no service starts.
unpack_nginx() (
    mkdir -p "$1" && cd "$1" && exec 9>"$1.lock" && flock 9 || exit
    usr/sbin/nginx -v &>/dev/null && exit
    say "Unpacking Debian's nginx into $1"
    rm -f nginx_*.deb
    apt-get download -qq nginx >&2 && dpkg-deb --extract nginx_*.deb . && usr/sbin/nginx -v
)

need_nginx() {
    local prefix=$cache/tools/nginx
    # The second try has fresh package lists, and nginx's libraries.
    [[ -x /usr/sbin/nginx ]] || unpack_nginx "$prefix" ||
        { apt_install libpcre2-8-0 libssl3 && unpack_nginx "$prefix"; } ||
        fail "The tests need nginx. Install it, then run this again."
}

need_kubernetes() {
    conda_install "$cache/tools/kubernetes" --no-deps \
        kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16 ||
        fail "The tests need kube-apiserver, kubectl and etcd from conda-forge. Put micromamba on PATH."
}

need_test_tools() {
    local missing=()
    have chromium || missing+=(chromium)
    have chromedriver || missing+=(chromium-driver)
    have openssl || missing+=(openssl)
    have shellcheck || missing+=(shellcheck)
    # Stands for a build of the user's own.
    [[ -x /usr/lib/llvm-19/bin/clang ]] || missing+=(clang-19)
    if ((${#missing[@]})); then
        apt_install "${missing[@]}" ||
            fail "The tests need ${missing[*]} (Debian's package names). Install that, then run this again."
    fi
    need_lit
    need_python_tools
    need_postgres
    need_nginx
    need_kubernetes
    if ! { in_root cargo fmt --version && in_root cargo clippy --version; } &>/dev/null; then
        in_root rustup component add rustfmt clippy >&2 || fail "The tests need rustfmt and clippy."
    fi
}
