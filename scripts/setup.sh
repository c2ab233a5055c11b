# The set-up code for scripts/wumpus and scripts/test, which source this file after setting $root. It prints only to
# standard error, so that the output of --json stays clean. Once everything is installed, it does nothing.

venv="$root/.venv"

say() { printf '%s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }

show_and_run() {
    say "+ $*"
    "$@" >&2 </dev/null
}

as_root() {
    if [ "$(id -u)" = 0 ]; then show_and_run "$@"; else has sudo && show_and_run sudo "$@"; fi
}

apt_install() {
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@"
}

find_python() {
    for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
    done
    say "wumpus needs Python 3.11 or later, but found none on the PATH. Install one, and try again."
    return 1
}

make_venv() {
    find_python || return
    "$python" -m venv --clear "$venv" >&2 && return
    # Debian and Ubuntu ship Python without its venv module.
    has apt-get && apt_install "$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')" &&
        "$python" -m venv --clear "$venv" >&2
}

# need_package STAMP REQUIREMENT: install this project into .venv, unless the stamp file shows that it is installed. A
# virtual environment cannot be moved, so the file .venv/made-in records the folder in which it was made.
need_package() {
    made_in=
    [ -x "$venv/bin/python" ] && [ -f "$venv/made-in" ] && IFS= read -r made_in <"$venv/made-in"
    [ "$made_in" = "$root" ] && cmp -s "$root/pyproject.toml" "$venv/$1" && return
    say "Setting up $venv. This happens once."
    if [ "$made_in" != "$root" ]; then
        # Keep a virtual environment that the user made by hand.
        { [ -z "$made_in" ] && "$venv/bin/python" -m pip --version >/dev/null 2>&1; } || make_venv || exit 2
        printf '%s\n' "$root" >"$venv/made-in"
    fi
    (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable "$2" >&2) || {
        say "pip could not install the package. See pip's message above."
        exit 2
    }
    "$venv/bin/python" -m compileall -q "$root/wumpus" >&2  # pip does not compile an editable package
    cp "$root/pyproject.toml" "$venv/$1" && cp "$root/pyproject.toml" "$venv/has-package"
}

install_prolog() {
    say "SWI-Prolog is missing. Installing it:"
    has apt-get && apt_install swi-prolog-nox && return
    has brew && show_and_run brew install swi-prolog && return
    has dnf && as_root dnf install -y pl && return
    has pacman && as_root pacman -S --needed --noconfirm swi-prolog && return
    for conda in micromamba mamba conda; do
        has "$conda" && show_and_run "$conda" create -q -y -p "$root/.swipl" --override-channels -c conda-forge swi-prolog &&
            return
    done
    return 1
}

has_prolog() {
    has swipl && return
    [ -x "$root/.swipl/bin/swipl" ] && PATH="$PATH:$root/.swipl/bin" && export PATH
}

# Python agents play without SWI-Prolog. So a failed installation is not fatal, and is not retried at every call.
need_prolog() {
    has_prolog && return
    [ -e "$venv/no-prolog" ] && return 1
    install_prolog && has_prolog && return
    : >"$venv/no-prolog"
    say "SWI-Prolog could not be installed. Python agents still play. To try again: scripts/wumpus doctor"
    return 1
}

need_sandbox() {
    has bwrap || ! has apt-get || apt_install bubblewrap
}

# Only the tests of Java and C++ agents need these compilers.
need_compilers() {
    set --
    has javac || set -- default-jdk-headless
    has g++ || set -- "$@" g++
    [ $# = 0 ] || { has apt-get && apt_install "$@"; }
}

need_firefox() {
    has firefox-esr || has firefox || { grep -qs '^ID=debian' /etc/os-release && apt_install firefox-esr; }
}

need_browser() {
    has chromium || has chromium-browser || has google-chrome || [ -e "$venv/has-browser" ] && return
    say "The browser tests need Chromium. Installing it:"
    # Ubuntu's chromium package only points to a snap, so anywhere but on Debian, use Playwright's own build.
    grep -qs '^ID=debian' /etc/os-release && apt_install chromium fonts-dejavu-core && return
    show_and_run "$venv/bin/python" -m playwright install chromium && : >"$venv/has-browser" || return
    has apt-get && as_root "$venv/bin/python" -m playwright install-deps chromium
    return 0
}
