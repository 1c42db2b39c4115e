#!/usr/bin/env bash
# Times a frame's poll through C, and through C# on .NET and on Mono, in a party's fight and in a
# horde's. It takes a minute after `cargo build --release --workspace`. It prints the table
# of docs/performance.md, "A game's poll".
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/engines.sh
source scripts/engines.sh

# Usage: arena PLAYERS CAMPS HEADS OBJECTS  Prints a fight that nobody loses.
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
  for ((object = 0; object < $4; object++)); do
    local row=$((object / 16))
    echo "[[lands.arena.objects]]"
    echo "pos = [$((2 + object % 16 * 4)), $((2 + row * 4))]"
    printf 'kind = "chest"\nusable = true\n'
  done
}

use_build "${BUILD:-target/release}"
compile client/c/tests/poll_time.c
build_csharp >&2
echo "| players | enemies | objects | through | median, µs | 99%, µs | garbage, bytes a poll |"
echo "|---:|---:|---:|---|---:|---:|---:|"
for size in "5 1 24 8" "64 16 32 256"; do
  read -r players camps heads objects <<<"$size"
  arena "$players" "$camps" "$heads" "$objects" >"$work/arena.toml"
  serve "$work/arena.toml"
  "$built/tidehost" bot "$invite" --count $((players - 1)) --duration 60s >/dev/null &
  started+=($!)
  timeout 60 "$work/poll_time" "$invite"
  csharp dotnet Checks time "$invite"
  csharp mono Checks time "$invite"
  # The bots leave before their host does.
  kill "$!"
  wait "$!"
  kill "${started[0]}"
  wait
  started=()
done
