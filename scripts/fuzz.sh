#!/bin/sh
# Fuzzes each target in turn: fuzz.sh [SECONDS [TARGET...]]. docs/testing.md lists the targets.
# It stops at the first finding, and leaves the input in fuzz/findings, where CI runs it from then on.
set -eu
cd "$(dirname "$0")/.."
seconds="${1:-600}"
if [ $# -gt 1 ]; then shift; else set -- invite save recording upstream downstream session; fi

# The versions that are fuzzed are those that ship.
cp Cargo.lock fuzz/Cargo.lock
CARGO_INCREMENTAL=0 RUSTC_WRAPPER="$PWD/fuzz/instrument.sh" \
  cargo build --manifest-path fuzz/Cargo.toml --target-dir target/fuzz

for target; do
  corpus="target/fuzz/corpus/$target"
  findings="fuzz/findings/$target"
  mkdir -p "$corpus" "$findings"
  status=0
  FUZZ_TARGET="$target" FUZZ_CORPUS="$corpus" target/fuzz/debug/tidehost-fuzz "$corpus" \
    -max_total_time="$seconds" -timeout=20 -rss_limit_mb=1024 \
    -artifact_prefix="$findings/" -print_final_stats=1 || status=$?
  [ -n "$(ls "$findings")" ] || rmdir "$findings"
  [ "$status" -eq 0 ] || exit "$status"
done
