#!/bin/sh
# A rustc wrapper that gives libFuzzer its coverage counters, in Tidehost's own crates alone.
case "${CARGO_CRATE_NAME:-}" in
tidehost*)
  exec "$@" -Cpasses=sancov-module \
    -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
    -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares \
    -Cllvm-args=-simplifycfg-branch-fold-threshold=0
  ;;
*) exec "$@" ;;
esac
