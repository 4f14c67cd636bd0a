# The set-up behind bin/shelflist and bin/test, which set $checkout and source this file.
# Things are named by their Debian package. All output goes to standard error.

SERVERS="nats-server postgresql"
TEST_TOOLS="libarchive-tools ffmpeg tesseract-ocr tesseract-ocr-eng tesseract-ocr-fra chromium
    fonts-dejavu-core"
UV_VERSION=0.14.0

venv=$checkout/.venv
tools=$checkout/.tools

# set_up run|dev PACKAGES
set_up() {
    stamp="$(cat "$checkout/pyproject.toml" "$checkout/constraints.txt" | cksum) $checkout"
    if environment_is_current "$1" && [ -z "$(missing $2)" ]; then return; fi
    (
        mkdir -p "$tools" 2>/dev/null && [ -w "$tools" ] ||
            fail "Cannot set up in $checkout, which you may not write to. Use a clone of your own."
        # One set-up at a time. macOS has no flock(1), but it has perl, as Debian does.
        exec 9>"$tools/setup.lock"
        perl -e 'flock STDIN, 2 or die $!' <&9
        # shelflist itself names a server that it needs and lacks, and `doctor` needs none.
        install_packages $(missing $2) || [ "$1" = run ] || exit 1
        environment_is_current "$1" || make_environment "$1"
    ) >&2 </dev/null
}

say() { printf 'shelflist: %s\n' "$*" >&2; }
fail() { say "$@"; exit 1; }
has() { command -v "$1" >/dev/null; }
exists() { for path; do [ -e "$path" ] && return; done; return 1; }

# System packages

is_installed() {
    case $1 in
    nats-server) has nats-server || exists /usr/sbin/nats-server ;;
    postgresql)
        has postgres || exists /usr/lib/postgresql/*/bin/postgres /usr/pgsql-*/bin/postgres \
            /opt/homebrew/opt/postgresql@*/bin/postgres /usr/local/opt/postgresql@*/bin/postgres ;;
    libarchive-tools)
        exists /usr/lib*/libarchive.so.* /usr/lib/*/libarchive.so.* /System/Library ;;
    tesseract-ocr) has tesseract ;;
    tesseract-ocr-*) tesseract --list-langs 2>/dev/null | grep -qx "${1##*-}" ;;
    chromium) has chromium || has chromium-browser ;;
    fonts-dejavu-core)
        exists /usr/share/fonts/*/dejavu /usr/share/fonts/dejavu* ~/Library/Fonts/DejaVuSans.ttf ;;
    *) has "$1" ;;
    esac
}

missing() { for package; do is_installed "$package" || printf '%s ' "$package"; done; }

# Says why, and returns 1, when it cannot.
install_packages() {
    [ $# -gt 0 ] || return 0
    if [ "$(uname)" = Darwin ] && has brew; then
        say "Installing with Homebrew: $*"
        brew install $(for package; do homebrew_name "$package"; done | sort -u) && return
    elif has apt-get; then
        say "Installing with apt: $*"
        as_root sh "$checkout/bin/apt-install.sh" "$@" && return
        say "Could not install $*. As root, run: sh '$checkout/bin/apt-install.sh' $*"
        return 1
    fi
    say "Could not install $*. Use your system's package manager; see docs/install.md."
    return 1
}

homebrew_name() {
    case $1 in
    postgresql) echo postgresql@17 ;;
    tesseract-ocr | tesseract-ocr-eng) echo tesseract ;;
    tesseract-ocr-*) echo tesseract-lang ;;
    fonts-dejavu-core) echo font-dejavu ;;
    *) echo "$1" ;;
    esac
}

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else has sudo && sudo "$@"; fi; }

# The Python environment

environment_is_current() {
    [ -x "$venv/bin/python" ] && [ -r "$venv/stamp-$1" ] || return 1
    IFS= read -r stamped <"$venv/stamp-$1" && [ "$stamped" = "$stamp" ]
}

make_environment() {
    install_packages $(missing libarchive-tools) || say "Going on without RAR and 7z comics."
    find_uv
    # Trust what apt trusts, such as a company's proxy. By default uv knows only its own authorities.
    if exists /etc/ssl/certs/*.crt; then export UV_SYSTEM_CERTS="${UV_SYSTEM_CERTS-1}"; fi
    say "Installing Python packages into $venv"
    cd "$checkout"
    # A copied or moved environment still points at the checkout it came from.
    if ! [ -x "$venv/bin/python" ] || ! grep -qsF "$venv/bin/python" "$venv/bin/shelflist"; then
        rm -rf "$venv"
        "$uv" venv --quiet --python "$(choose_python)" "$venv"
    fi
    if [ "$1" = dev ]; then project='.[dev]'; else project=.; fi
    install_project "$project" || { install_compiler && install_project "$project"; } ||
        fail "Could not install the Python packages: $(cat "$tools/install.log")"
    "$venv/bin/python" -m compileall -q cli libs services
    for kind in run "$1"; do printf '%s\n' "$stamp" >"$venv/stamp-$kind"; done
}

# The system's own Python is an optimised build that every user can run.
choose_python() {
    if [ "$(uname)" = Linux ] &&
        /usr/bin/python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        echo /usr/bin/python3
    else
        echo '>=3.11'
    fi
}

install_project() {
    "$uv" pip install --python "$venv/bin/python" --compile-bytecode \
        --constraints constraints.txt --editable "$1" >"$tools/install.log" 2>&1
}

# Only for a package that has no wheel for this Python.
install_compiler() {
    grep -q 'Failed to build' "$tools/install.log" && has apt-get &&
        install_packages gcc libc6-dev libffi-dev python3-dev
}

find_uv() {
    uv=$(command -v uv) && "$uv" --version >/dev/null 2>&1 && return
    uv=$tools/uv/bin/uv
    "$uv" --version >/dev/null 2>&1 && return
    if [ "$(uname)" = Darwin ]; then
        install_packages uv
        uv=uv
        return
    fi
    say "Installing uv into $tools"
    rm -rf "$tools/uv"
    if python3 -m pip --version >/dev/null 2>&1; then
        set -- python3 -m pip install --target "$tools/uv"
    else
        python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
        python3 -m venv "$tools/uv"
        set -- "$tools/uv/bin/python" -m pip install
    fi
    PIP_ROOT_USER_ACTION=ignore "$@" --quiet --disable-pip-version-check "uv==$UV_VERSION" ||
        fail "Could not install uv. Check the network, or install uv yourself and try again."
}
