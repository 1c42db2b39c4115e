#!/bin/sh
# Runs every scenario with no link, at 0 ms, at 140 ms, and on a bad link with SEEDS seeds.
set -eu
cd "$(dirname "$0")/.."
scenarios() { cargo run --quiet --bin tidehost -- scenario tests/scenarios "$@"; }
scenarios
scenarios --rtt 0ms
scenarios --rtt 140ms
scenarios --rtt 140ms --jitter 20ms --loss 5% --seeds "${SEEDS:-20}"
