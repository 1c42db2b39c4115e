#!/usr/bin/env bash
set -euo pipefail

tools=$PWD/target/luau-tools
[ -x "$tools/bin/selene" ] || micromamba create --quiet --yes --prefix "$tools" -c conda-forge selene=0.29.0
mapfile -t sources < <(git ls-files '*.luau' ':!:*.d.luau')
(cd server/script && "$tools/bin/selene" "${sources[@]/#/../../}")

# No registry has Luau's analyzer built, but this crate holds its sources, and `cargo info` unpacks it.
.ci/need make make
cargo info --quiet luau-analyze@0.0.1 >/dev/null
luau=$(find "${CARGO_HOME:-$HOME/.cargo}/registry/src" -maxdepth 2 -name luau-analyze-0.0.1 -print -quit)/luau
make --silent --jobs "$(nproc)" -C "$tools" -f "$PWD/scripts/luau-types/Makefile" LUAU="$luau"
"$tools/luau-types" server/script/tidehost.d.luau "${sources[@]}"
