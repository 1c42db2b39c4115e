#!/bin/sh
# Has bots play both ends of every key's range, and then a dozen keys at their ends at once.
# SETTINGS_CASES says which cases, such as 0..100. docs/testing.md says what must hold.
set -eu
cd "$(dirname "$0")/.."
SETTINGS_CASES="${SETTINGS_CASES:-0..1000}" exec cargo test --release -p tidehost-tests --test netcode -- settings:: --nocapture
