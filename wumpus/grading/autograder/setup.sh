#!/bin/sh
# Gradescope runs this once, as root, on Ubuntu.
set -eu
cd "$(dirname "$0")"
export DEBIAN_FRONTEND=noninteractive

for program in swipl bwrap javac g++; do
    command -v "$program" >/dev/null && continue
    apt-get update -qq
    apt-get install -qq -y --no-install-recommends swi-prolog-nox bubblewrap default-jdk-headless g++ python3-venv
done

# Ubuntu's own Python may be too old. Then uv, which any Python can install, fetches a newer one.
if python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    python3 -m venv .venv
else
    python3 -m venv .uv
    .uv/bin/pip install --quiet uv
    UV_PYTHON_INSTALL_DIR="$PWD/.python" .uv/bin/uv venv --seed --python 3.12 .venv
fi
.venv/bin/python -m pip install --quiet -r requirements.txt
.venv/bin/python -m compileall -q wumpus
