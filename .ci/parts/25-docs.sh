#!/usr/bin/env bash
set -euo pipefail

.ci/need python3 python3
scripts/limits.py | diff docs/limits.md - || {
  echo "Run: scripts/limits.py > docs/limits.md"
  exit 1
}
