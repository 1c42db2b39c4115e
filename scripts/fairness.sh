#!/usr/bin/env bash
# Prints the tables of docs/fairness.md, taken on a virtual clock, and fails if a figure misses its
# target. Usage: scripts/fairness.sh [SEED]. It needs jq. TIDEHOST names a binary that is built
# already, and TABLES picks some of: party horde long joining dodging course.
# shellcheck disable=SC2016  # The dollars in single quotes are jq's.
set -euo pipefail
cd "$(dirname "$0")/.."

seed=${1:-1}
if [[ -z ${TIDEHOST:-} ]]; then
    cargo build --release --workspace --bin tidehost
    TIDEHOST=target/release/tidehost
fi
party=(--config config/examples/party.toml)
steady=(--rtt 140ms)
bad=(--rtt 140ms --jitter 20ms --loss 5%)
status=0

# A bot that is refused or put out ends the script.
demo() {
    "$TIDEHOST" demo --virtual-clock --quiet --json --seed "$seed" "$@"
}

# heading TITLE COLUMN...
heading() {
    printf '\n## %s\n\n|' "$1"
    printf ' %s |' "${@:2}"
    printf '\n|---|'
    printf -- '---:|%.0s' "${@:3}"
    echo
}

# row LABEL CELLS TARGET SUMMARY, where CELLS and TARGET are jq filters.
row() {
    local format='if type == "number" then . * 10 | round / 10 else . end | tostring'
    jq -r --arg title "$1" "[\$title, ($2 | $format)] | \"| \(join(\" | \")) |\"" <<<"$4"
    if ! jq -e "$3" <<<"$4" >/dev/null; then
        echo "MISSED: $1 should have $3" >&2
        status=1
    fi
}

timing_columns=('views in the worst second' '`confirm_ms`, p50' p99 '`warning_ms`, for 99%' least
    '`actions_lost`' '`corrections`' '`first_view_ms`, most')
timings='.views_per_s.min, .confirm_ms.p50, .confirm_ms.p99, .warning_ms.p1, .warning_ms.min,
    "\(.actions_lost) of \(.strikes + .dashes)", .corrections, .first_view_ms.max'

# sweep TITLE TARGET FLAG..., where TARGET is what the workload adds to the common targets.
sweep() {
    local r run
    heading "$1" 'round trip' "${timing_columns[@]}"
    for r in 20 50 80 140 180 250 300; do
        run=$(demo "${@:3}" --behavior fighter,fighter,fighter,fighter,wander --rtt "${r}ms")
        row "$r ms" "$timings" "$r as \$r | $2
            and .confirm_ms.samples >= 200 and .warning_ms.samples >= 100
            and .views_per_s.min >= 30
            and .confirm_ms.p50 <= ([\$r / 2 + 10, \$r - 80] | max)
            and .warning_ms.p1 >= 400 - \$r / 2 - 15
            and .actions_lost == 0 and .corrections == 0" "$run"
    done
}

table_party() {
    sweep 'A party' '.first_view_ms.max <= 2 * $r + 50' "${party[@]}" --count 5 --duration 2m
}

table_horde() {
    sweep 'A horde' true --config scripts/fairness-horde.toml --count 64 --duration 10s
}

table_long() {
    local run fight=("${party[@]}" --count 5 --behavior fighter --duration 15m)
    local sound='.confirm_ms.samples >= 2000 and .warning_ms.samples >= 2000 and .corrections == 0'
    heading 'At 140 ms' link "${timing_columns[@]}"
    run=$(demo "${fight[@]}" "${steady[@]}")
    row steady "$timings" "$sound and .confirm_ms.p50 <= 75 and .confirm_ms.p99 <= 90
        and .warning_ms.min >= 320 and .actions_lost == 0 and .first_view_ms.max <= 310" "$run"
    run=$(demo "${fight[@]}" "${bad[@]}")
    row bad "$timings" "$sound and .confirm_ms.p99 <= 150 and .warning_ms.p1 >= 260
        and .actions_lost * 1000 < .strikes + .dashes" "$run"
}

table_joining() {
    local run
    heading 'Joining on a bad link' joins '`first_view_ms`, p50' p99 most
    run=$(demo "${party[@]}" --count 128 "${bad[@]}" --duration 0s)
    row 128 '.first_view_ms | (.p50, .p99, .max)' '.joined == 128' "$run"
}

table_dodging() {
    local fighters brawlers fight=("${party[@]}" --count 5 --duration 5m "${steady[@]}")
    local cells='.damage_taken, .kills, "\(.damage_taken / .kills * 1000 | round / 1000)"'
    heading 'Dodging pays' bot 'damage taken' kills 'damage for each kill'
    fighters=$(demo "${fight[@]}" --behavior fighter)
    brawlers=$(demo "${fight[@]}" --behavior brawler)
    row '`fighter`' "$cells" ".damage_taken / .kills < $(jq '.damage_taken / .kills' <<<"$brawlers") / 4" "$fighters"
    row '`brawler`' "$cells" '.kills > 0' "$brawlers"
}

table_course() {
    local run befell='.dashes, .wall_ticks, .knockbacks, .downs, .revives, .deaths, .crossings, .deposits'
    local target="([$befell] | all(. > 0)) and .corrections == 0"
    local course=(--config scripts/fairness-course.toml --count 5 --duration 1h "${bad[@]}"
        --behavior 'fighter,brawler,wander,wander,wander')
    heading 'Honest movement is never corrected' link dashes 'ticks along a wall' knockbacks downs \
        revives deaths crossings deposits corrections
    run=$(demo "${course[@]}")
    row bad "$befell, .corrections" "$target" "$run"
    run=$(demo "${course[@]}" --stall 500ms --stall-every 5s)
    row 'with stalls' "$befell, .corrections" "$target" "$run"
}

for table in ${TABLES:-party horde long joining dodging course}; do
    "table_$table"
done
((status == 0))
