#!/usr/bin/env bash
# Times a frame's poll through C and C#, in a party's fight and in a horde's. It takes a minute
# after `cargo build --release --workspace`.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/engines.sh
source scripts/engines.sh

# Usage: arena PLAYERS CAMPS HEADS  Prints a fight that nobody loses.
arena() {
  cat <<TOML
session.max_players = $1
player.max_hp = 1000000
enemies.rusher = { hp = 1000000, sight = 40, fov_deg = 360.0, pursuit_ms = 600000 }
lands.home = { size = [12, 8], spawn = [4, 4], gates = [{ to = "arena", area = [6, 0, 12, 8] }] }
[lands.arena]
size = [64, 64]
spawn = [32, 32]
TOML
  local kinds
  kinds=$(printf '"rusher", %.0s' $(seq "$3"))
  for ((camp = 0; camp < $2; camp++)); do
    echo "[[lands.arena.camps]]"
    echo "pos = [$((14 + camp % 4 * 12)), $((14 + camp / 4 % 4 * 12))]"
    echo "kinds = [$kinds]"
  done
}

use_build "${BUILD:-target/release}"
compile client/c/tests/poll_time.c
build_csharp
for size in "5 1 24" "64 16 32"; do
  read -r players camps heads <<<"$size"
  arena "$players" "$camps" "$heads" >"$work/arena.toml"
  serve "$work/arena.toml"
  "$built/tidehost" bot "$invite" --count $((players - 1)) --duration 60s >/dev/null &
  started+=($!)
  timeout 60 "$work/poll_time" "$invite"
  csharp Checks time "$invite"
  # The bots leave before their host does.
  kill "$!"
  wait "$!"
  kill "${started[0]}"
  wait
  started=()
done
