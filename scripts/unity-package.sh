#!/usr/bin/env bash
# Usage: scripts/unity-package.sh NEW_FOLDER LIBRARY...
# Makes the Unity package in NEW_FOLDER, with built libraries: any of libtidehost_c.so and
# tidehost_c.dll, for x86-64, and libtidehost_c.dylib.
set -euo pipefail
source=$(dirname "$0")/../client/csharp

fail() {
  echo "unity-package.sh: $1" >&2
  exit 2
}

# Each library's .meta file is already where it belongs.
meta_of() {
  (cd "$source" && find Plugins -mindepth 2 -name "$(basename "$1").meta")
}

[ $# -ge 2 ] || fail "give a new folder and at least one library"
package=$1
shift
[ ! -e "$package" ] || fail "$package is already there"
for library; do
  [ -f "$library" ] || fail "there is no file $library"
  [ -n "$(meta_of "$library")" ] || fail "$library is not named like a Tidehost library"
done

mkdir -p "$package/Plugins"
cp -R "$source"/{package.json,package.json.meta,Plugins.meta,Runtime,Runtime.meta,Samples~} "$package"
# Unity warns of a .meta file with no asset, so a platform with no library is left out.
for library; do
  meta=$(meta_of "$library")
  platform=$(dirname "$meta")
  mkdir -p "$package/$platform"
  cp "$source/$platform.meta" "$package/Plugins"
  cp "$library" "$source/$meta" "$package/$platform"
done
