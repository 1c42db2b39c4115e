#!/usr/bin/env bash
# Hosts behind real routers, in network namespaces. scripts/lab/run.py alone runs the slow tests too.
set -euo pipefail
export CARGO_INCREMENTAL=0 PYTHONDONTWRITEBYTECODE=1 PATH=$PATH:/usr/sbin:/sbin

.ci/need python3 python3
.ci/need ip iproute2
.ci/need nft nftables
# This package has the program alone, and starts no service.
.ci/need miniupnpd miniupnpd-nftables
.ci/need openssl openssl
.ci/need npm nodejs npm
.ci/need chromium chromium
[ -d client/web/node_modules ] || (cd client/web && npm ci --no-audit --no-fund)
CARGO_PROFILE_DEV_DEBUG=false cargo install --quiet --debug --locked iroh-relay@1.4.1 --features server --root target/relay
cargo build --workspace --locked --bin tidehost
scripts/lab/run.py --sample
