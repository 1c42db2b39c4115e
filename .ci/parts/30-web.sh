#!/usr/bin/env bash
set -euo pipefail
export CARGO_INCREMENTAL=0

.ci/need npm nodejs npm
.ci/need chromium chromium
.ci/need firefox firefox-esr
cargo build --workspace --locked --bin tidehost

cd client/web
npm ci --no-audit --no-fund
npm run --silent lint
npm run --silent typecheck
npm run --silent test
npm run --silent test:browser
npm run --silent test:firefox

cd ../..
client/web/node_modules/.bin/eslint --config client/web/eslint.config.js scripts/peers/colyseus
