#!/usr/bin/env bash
set -euo pipefail

.ci/need python3 python3
scripts/limits.py | diff docs/limits.md - || {
  echo "Run: scripts/limits.py > docs/limits.md"
  exit 1
}

# The contributing page is a map of the source, so each file that it names has to be there.
grep -oE '\b(client|config|protocol|scripts|server|sim|tests)/[A-Za-z0-9_./-]+' docs/contributing.md | xargs ls -d >/dev/null
