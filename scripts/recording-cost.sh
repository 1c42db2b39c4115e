#!/usr/bin/env bash
# What recording adds to the host's CPU and memory in each workload: the medians of some rounds.
# CPU time varies more between runs than recording costs. So each run's is divided by that of its own
# network thread, which does the same work either way.
# Usage: scripts/recording-cost.sh [ROUNDS]. It needs Linux and jq. TIDEHOST names a built binary.
set -euo pipefail
cd "$(dirname "$0")/.."

rounds=${1:-5}
seconds=10
if [[ -z ${TIDEHOST:-} ]]; then
    cargo build --release --workspace --bin tidehost
    TIDEHOST=target/release/tidehost
fi

# The nanoseconds that process $1 has run, and those of its first thread, which is the network's.
ran() {
    awk -v first="/proc/$1/task/$1/schedstat" '
        { all += $1 } FILENAME == first { edge = $1 } END { printf "[%.0f, %.0f]", all, edge }
    ' "/proc/$1"/task/*/schedstat
}

# A busy machine can make a fight miss its marks, which changes nothing here.
bench() {
    { "$TIDEHOST" bench --json --no-proof --duration "$((seconds + 1))s" "$@" || true; } | {
        read -r line && host=$(jq .host_pid <<<"$line")
        while read -r line && [[ $line != *measuring* ]]; do :; done
        before=$(ran "$host") && sleep "$seconds" && after=$(ran "$host")
        jq -c --argjson a "$before" --argjson b "$after" \
            'select(.event == "summary") | {rss_mib, cpu: (($b[0] - $a[0]) / ($b[1] - $a[1]))}'
    }
}

for workload in party horde fleet; do
    for ((round = 0; round < rounds; round++)); do
        { bench "$workload" && bench "$workload" --recording; } | jq -sc '{
            added_cpu_percent: (1000 * (.[1].cpu / .[0].cpu - 1) | round / 10),
            added_mib: (100 * (.[1].rss_mib - .[0].rss_mib) | round / 100)
        }'
    done | jq -sc --arg workload "$workload" '
        def spread: sort | {median: .[length / 2 | floor], least: first, most: last};
        {$workload, added_cpu_percent: map(.added_cpu_percent) | spread, added_mib: map(.added_mib) | spread}'
done
