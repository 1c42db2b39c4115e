#!/bin/sh
# Checks every tick of seeded bot fights on generated maps. docs/testing.md has the result.
# FIGHT_SEEDS says how many fights, and FIGHT_FIRST_SEED where to start.
set -eu
cd "$(dirname "$0")/.."
FIGHT_SEEDS="${FIGHT_SEEDS:-1000}" exec cargo test --release -p tidehost-sim --test enemies -- fights:: --nocapture
