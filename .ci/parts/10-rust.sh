#!/usr/bin/env bash
set -euo pipefail
export CARGO_INCREMENTAL=0

.ci/need c++ build-essential
.ci/need faketime faketime
cargo fmt --all --check
cargo fmt --manifest-path scripts/peers/Cargo.toml --check
rustfmt --edition 2024 --check fuzz/src/main.rs
cargo clippy --workspace --all-targets --locked -- -D warnings
cargo test --workspace --locked
