# Sourced by the other scripts. `prepare [EXTRA]` makes .venv hold the project and that optional extra.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv="$root/.venv"

prepare() {
    local extra=${1:-}
    # A copy of pyproject.toml records what was installed, so an edit to it installs again.
    local stamp="$venv/installed-${extra:-base}.toml"
    cmp -s "$root/pyproject.toml" "$stamp" && return
    local python=${PYTHON:-python3}
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "manille needs Python 3.11 or later. Set PYTHON to one." >&2
        exit 1
    fi
    echo "Setting up $venv (once; it takes a minute or two)..." >&2
    [ -x "$venv/bin/pip" ] || "$python" -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check --editable "$root${extra:+[$extra]}" >&2
    cp "$root/pyproject.toml" "$stamp"
}
