#!/usr/bin/env bash
# Writes the C header from client/c, and the C# package's types and .meta files from that header.
# It needs cbindgen 0.29.
set -euo pipefail
cd "$(dirname "$0")/.."

cbindgen --quiet --config client/c/cbindgen.toml --output client/c/include/tidehost.h client/c/src/lib.rs
python3 scripts/csharp_bindings.py
