#!/bin/sh
# Usage: docker/rootfs.sh BINARY DIR  Lays out the image's files: the binary and the libraries it loads.
set -eu
binary=$1 root=$2

mkdir -p "$root/usr/bin" "$root/etc" "$root/tmp" "$root/var/lib"
chmod 1777 "$root/tmp"
strip -o "$root/usr/bin/tidehost" "$binary"
if ldd "$binary" | grep 'not found'; then exit 1; fi
for library in $(ldd "$binary" | grep -o '/[^ ]*'); do
  install -D "$library" "$root$library"
done
echo 'tidehost:x:65532:65532::/var/lib/tidehost:' >"$root/etc/passwd"
echo 'tidehost:x:65532:' >"$root/etc/group"
