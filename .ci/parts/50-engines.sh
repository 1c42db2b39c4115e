#!/usr/bin/env bash
# The C ABI, the C# package, and each language's example against a real host.
set -euo pipefail
export CARGO_INCREMENTAL=0 PYTHONDONTWRITEBYTECODE=1
# shellcheck source=scripts/engines.sh
source scripts/engines.sh
yard=client/examples/yard.toml

.ci/need c++ build-essential
.ci/need cbindgen cbindgen-web
.ci/need cppcheck cppcheck
# 40-python.sh installs aioquic.
[ -x target/python-tools/bin/python ] || bash .ci/parts/40-python.sh
# With --workspace the dependencies keep their features, so only client/c is checked again.
cargo clippy --workspace --lib --no-default-features --locked -- -D warnings
cargo build --workspace --lib --bins --examples --locked
use_build target/debug

generated() { find client/c/include client/csharp -type f -print0 | sort -z | xargs -0 sha256sum; }
before=$(generated)
scripts/bindings.sh
diff <(echo "$before") <(generated) || { echo "commit what scripts/bindings.sh writes" && exit 1; }

cppcheck --quiet --std=c11 --enable=warning,style,performance,portability --error-exitcode=1 \
  -I client/c/include client/c/examples client/c/tests
c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -x c++ client/c/include/tidehost.h
for file in client/c/{examples,tests}/*.c; do compile "$file"; done
timeout 120 "$work/boundary" "$yard" "$work/c-host"

build_csharp
csharp Checks layouts | cc -std=c11 -I client/c/include -fsyntax-only -x c -
csharp Checks play "$yard" "$work/csharp-host"

scripts/unity-package.sh "$work/unity" target/debug/libtidehost_c.so
# Every asset has a .meta file, and every .meta file an asset.
diff <(find "$work/unity" -mindepth 1 -name '*~' -prune -o ! -name '*.meta' -printf '%p.meta\n' | sort) \
  <(find "$work/unity" -name '*.meta' | sort)

# Usage: prints WORDS COMMAND...  Each of the words has to start a line of the command's output.
prints() {
  "${@:2}" | tee "$work/output"
  for word in $1; do grep -q "^$word: " "$work/output"; done
}
serve "$yard"
prints "telegraph hit" timeout 60 target/debug/examples/first_hit "$invite" "$work/rust"
prints "telegraph hit" timeout 60 "$work/first_hit" "$invite" "$work/c"
prints "telegraph hit" csharp FirstHit "$invite" "$work/csharp"
prints hit target/python-tools/bin/python client/python/first_hit.py "$invite"
