#!/bin/sh
# Kills busy hosts with SIGKILL at random moments, ten at a time, and checks each save that is left.
# SAVE_KILLS says how many.
set -eu
cd "$(dirname "$0")/.."
SAVE_KILLS="${SAVE_KILLS:-100}" exec cargo test --workspace --test cli -- kills:: --nocapture
