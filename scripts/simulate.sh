#!/bin/sh
# Runs the whole system from seeds: simulate.sh [COUNT [FIRST_SEED]]. docs/testing.md lists the checks.
# The build is optimised, and keeps its overflow checks and debug assertions.
set -eu
cd "$(dirname "$0")/.."
SIM_SEEDS="${1:-10000}" SIM_FIRST_SEED="${2:-0}" exec cargo test --workspace --test seeded \
  --config profile.dev.opt-level=2 -- every_seed --nocapture
