#!/usr/bin/env bash
# Records with each of two builds and verifies with the other, so that both must give the same bits.
# Usage: scripts/same-hashes.sh [BINARY BINARY]. With none, it builds debug and release.
set -euo pipefail

root=$(dirname "$0")/..
if (($# == 0)); then
    (cd "$root" && cargo build --workspace --bin tidehost && cargo build --release --workspace --bin tidehost)
    set -- "$root/target/debug/tidehost" "$root/target/release/tidehost"
fi
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

# cross RECORDER VERIFIER DEMO_OPTION...
cross() {
    "$1" demo --virtual-clock --quiet --duration 120s --rtt 140ms --jitter 20ms --loss 5% \
        --record "$folder/demo.tide" "${@:3}" >/dev/null
    "$2" replay verify "$folder/demo.tide"
    rm "$folder/demo.tide"
}

for config in server/src/commands/demo.toml config/examples/party.toml config/defaults/tuning.toml; do
    echo "$config"
    cross "$1" "$2" --config "$root/$config" --seed 1
    cross "$2" "$1" --config "$root/$config" --seed 2
done
