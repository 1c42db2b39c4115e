#!/usr/bin/env bash
# Takes the figures of docs/fairness.md on a virtual clock, and fails if one misses its target.
# Usage: scripts/fairness.sh [SEED]. It needs jq. TIDEHOST names a binary that is built already.
set -euo pipefail
cd "$(dirname "$0")/.."

seed=${1:-1}
if [[ -z ${TIDEHOST:-} ]]; then
    cargo build --release --workspace --bin tidehost
    TIDEHOST=target/release/tidehost
fi
party=(--config config/examples/party.toml --count 5)
course=(--config scripts/fairness-course.toml --count 5 --behavior "fighter,brawler,wander,wander,wander")
steady=(--rtt 140ms)
bad=(--rtt 140ms --jitter 20ms --loss 5%)
status=0

demo() {
    "$TIDEHOST" demo --virtual-clock --quiet --json --seed "$seed" "$@"
}

# judge TITLE FIGURES TARGET SUMMARY, where FIGURES and TARGET are jq filters.
judge() {
    local verdict=met
    jq -e "$3" <<<"$4" >/dev/null || { verdict=MISSED status=1; }
    echo "$1: $verdict"
    jq -c "$2" <<<"$4"
}

timings='{confirm_ms, warning_ms, first_view_ms, actions: (.strikes + .dashes), actions_lost, corrections, late_dash_hits}'
sound='.confirm_ms.samples >= 2000 and .warning_ms.samples >= 2000 and .corrections == 0'

fighters=$(demo "${party[@]}" "${steady[@]}" --behavior fighter --duration 15m)
judge "Steady link" "$timings" "$sound and .confirm_ms.p50 <= 75 and .confirm_ms.p99 <= 90
    and .warning_ms.min >= 320 and .actions_lost == 0 and .first_view_ms.max <= 310" "$fighters"

judge "Bad link" "$timings" "$sound and .confirm_ms.p99 <= 150 and .warning_ms.p1 >= 260
    and .actions_lost * 1000 < .strikes + .dashes" \
    "$(demo "${party[@]}" "${bad[@]}" --behavior fighter --duration 15m)"

judge "Joining on the bad link" .first_view_ms '.joined == 128' \
    "$(demo --config config/examples/party.toml --count 128 "${bad[@]}" --duration 0s)"

brawlers=$(demo "${party[@]}" "${steady[@]}" --behavior brawler --duration 15m)
judge "Damage for each kill, dodging and not" 'map({damage_taken, kills})' \
    'map(.damage_taken / .kills) | .[0] < .[1] / 4' "[$fighters, $brawlers]"

befell='{dashes, wall_ticks, knockbacks, downs, revives, deaths, crossings, deposits}'
uncorrected="($befell | all(. > 0)) and .corrections == 0"
judge "An hour on the bad link" "$befell + {corrections}" "$uncorrected" \
    "$(demo "${course[@]}" "${bad[@]}" --duration 1h)"
judge "The same, with a stall of 500 ms every 5 s" "$befell + {corrections}" "$uncorrected" \
    "$(demo "${course[@]}" "${bad[@]}" --stall 500ms --stall-every 5s --duration 1h)"

exit "$status"
