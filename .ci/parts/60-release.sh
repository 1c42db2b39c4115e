#!/usr/bin/env bash
# What a release is made from. scripts/check_install.py and scripts/check-image.sh run the results.
set -euo pipefail

tools=$PWD/target/release-tools
[ -x "$tools/bin/lychee" ] || micromamba create --quiet --yes --prefix "$tools" -c conda-forge actionlint lychee
"$tools/bin/actionlint"
git ls-files -z '*.md' | xargs -0 "$tools/bin/lychee" --offline --include-fragments --no-progress

packed=$(cargo package --workspace --exclude tidehost-tests --locked --allow-dirty --no-metadata --list)
grep -qx src/index.html <<<"$packed"
if grep node_modules <<<"$packed"; then exit 1; fi
