#!/usr/bin/env bash
set -euo pipefail

.ci/need shellcheck shellcheck
git ls-files -z '*.sh' .ci/run .ci/need | xargs -0 shellcheck
