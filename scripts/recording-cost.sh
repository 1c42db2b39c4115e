#!/usr/bin/env bash
# What recording adds to the host's CPU and memory in each workload: the medians of some rounds.
# A round runs the benchmark with and without it at the same time, so both meet the same noise.
# Usage: scripts/recording-cost.sh [ROUNDS]. It needs jq. TIDEHOST names a binary that is built already.
set -euo pipefail
cd "$(dirname "$0")/.."

rounds=${1:-5}
if [[ -z ${TIDEHOST:-} ]]; then
    cargo build --release --workspace --bin tidehost
    TIDEHOST=target/release/tidehost
fi

# A busy machine can make a fight miss its marks, which changes nothing here.
bench() {
    { "$TIDEHOST" bench --json --no-proof --duration 15s "$@" || true; } | jq -c 'select(.event == "summary")'
}

for workload in party horde fleet; do
    for ((round = 0; round < rounds; round++)); do
        cat <(bench "$workload") <(bench "$workload" --recording) | jq -sc '{
            added_cpu_percent: (1000 * (.[1].cpu_percent / .[0].cpu_percent - 1) | round / 10),
            added_mib: (100 * (.[1].rss_mib - .[0].rss_mib) | round / 100)
        }'
    done | jq -sc --arg workload "$workload" '
        def spread: sort | {median: .[length / 2 | floor], least: first, most: last};
        {$workload, added_cpu_percent: map(.added_cpu_percent) | spread, added_mib: map(.added_mib) | spread}'
done
