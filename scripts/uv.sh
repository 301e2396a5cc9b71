#!/bin/sh
# Runs uv, first installing it into .tools if the machine has none. uv finds or fetches Python 3.10.
set -eu
PATH="$PWD/.tools/bin:$PATH"
if ! uv --version >/dev/null 2>&1; then
    if python3 -m pip --version >/dev/null 2>&1; then
        python3 -m pip install --quiet --target .tools uv
    elif python3 -m venv .tools >/dev/null 2>&1; then
        .tools/bin/python -m pip install --quiet uv
    else
        python3 -c 'import sys, urllib.request as u; sys.stdout.buffer.write(u.urlopen(u.Request(
            "https://astral.sh/uv/install.sh", headers={"User-Agent": "rasa-ojl"})).read())' |
            UV_UNMANAGED_INSTALL="$PWD/.tools/bin" sh
    fi
    hash -r
fi
exec uv "$@"
