#!/usr/bin/env bash
# Usage: scripts/check-image.sh BINARY  Builds docker/Dockerfile around BINARY with buildah, and runs
# the image's command and health check in a chroot. It needs root and jq, and no engine or network.
set -euo pipefail
binary=$(realpath "$1")
cd "$(dirname "$0")/.."
if [ -z "${IS_ISOLATED:-}" ]; then
  IS_ISOLATED=1 exec unshare --net --mount scripts/check-image.sh "$binary"
fi
ip link set lo up
scratch=$(mktemp -d)
host=
trap '[ -z "$host" ] || kill "$host"; rm -rf "$scratch"' EXIT
image() { buildah --root "$scratch/store" --runroot "$scratch/run" --storage-driver vfs "$@"; }

# The stand-in for Rust's image has the tools of rootfs.sh, and a `cargo` that hands over BINARY.
builder=$(image from scratch)
root=$(image mount "$builder")
for tool in sh mkdir chmod strip ldd bash grep install "$binary"; do
  path=$(type -P "$tool")
  install -D "$path" "$root/bin/${tool##*/}"
  for library in $(ldd "$path" 2>/dev/null | grep -o '/[^ ]*'); do install -D "$library" "$root$library"; done
done
printf '#!/bin/sh\ninstall -D /bin/%q target/release/tidehost\n' "${binary##*/}" >"$root/bin/cargo"
chmod +x "$root/bin/cargo"
image commit --quiet "$builder" builder >/dev/null
image build --quiet --isolation chroot --format docker --pull-never \
  --build-arg BUILDER=localhost/builder -f docker/Dockerfile -t tidehost . >/dev/null

setting() { image inspect --type image tidehost | jq -r ".Docker.config.$1"; }
root=$(image mount "$(image from --pull-never tidehost)")
mapfile -t variables < <(setting 'Env[]')
mapfile -t command < <(setting 'Entrypoint[], .Docker.config.Cmd[]')
mapfile -t probe < <(setting 'Healthcheck.Test[1:][]')
variables+=(TIDEHOST_HOST__PUBLIC_ADDR=127.0.0.1:7420)
inside=(env -i "${variables[@]}" "$(type -P chroot)" --userspec "$(setting User)" "$root")
echo "The image's files take $(du -sh "$root" | cut -f1)."

if "${inside[@]}" "${probe[@]}" 2>/dev/null; then exit 1; fi
"${inside[@]}" "${command[@]}" </dev/null &>"$scratch/log" &
host=$!
for _ in {1..100}; do
  "${inside[@]}" "${probe[@]}" &>/dev/null && break
  sleep 0.1
done
"${inside[@]}" "${probe[@]}"
[ "$(stat -c %u "/proc/$host")" != 0 ]
invite=$("${inside[@]}" tidehost admin invite)
"$binary" bot "$invite" --duration 1s
[ -s "$root$(setting 'Volumes | keys[0]')/keys.json" ]
kill "$host"
wait "$host"
host=
if grep -F -e "${invite##*/}" "$scratch/log"; then exit 1; fi
echo "The image runs as $(setting User), passes its health check, keeps its keys in the volume, logs no invite and stops cleanly."
