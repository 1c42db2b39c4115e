#!/usr/bin/env bash
# The C ABI, the C# package, and each language's example against a real host.
set -euo pipefail
export CARGO_INCREMENTAL=0 PYTHONDONTWRITEBYTECODE=1
# shellcheck source=scripts/engines.sh
source scripts/engines.sh
yard=client/examples/yard.toml
world=client/c/tests/world.toml
barrow=config/examples/barrow/game.toml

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
cc -std=c11 -Werror -I client/c/include -fsyntax-only client/c/tests/released.h
for file in client/c/{examples,tests}/*.c; do compile "$file"; done
timeout 120 "$work/boundary" "$yard" "$work/c-host"
timeout 120 "$work/game" "$world" "$work/c-game"

build_csharp
for runtime in dotnet mono; do
  csharp $runtime Checks layouts | cc -std=c11 -I client/c/include -fsyntax-only -x c -
  csharp $runtime Checks play "$yard" "$work/$runtime-host"
  csharp $runtime Checks game "$world" "$work/$runtime-game"
done
csharp dotnet Checks api >"$work/api"
if grep -vxFf "$work/api" client/csharp/Dotnet~/Checks/Released.txt; then
  echo "these members of the released package have gone or changed" && exit 1
fi

scripts/unity-package.sh "$work/unity" target/debug/libtidehost_c.so
# Every asset has a .meta file, and every .meta file an asset.
diff <(find "$work/unity" -mindepth 1 -name '*~' -prune -o ! -name '*.meta' -printf '%p.meta\n' | sort) \
  <(find "$work/unity" -name '*.meta' | sort)

# Usage: prints WORDS COMMAND...  Each of the words has to start a line of the command's output.
prints() {
  local output
  output=$(mktemp -p "$work")
  "${@:2}" >"$output" || { tail -n 20 "$output" && return 1; }
  tail -n 1 "$output"
  for word in $1; do grep -q "^$word: " "$output" || { echo "${*:2} printed no $word" && return 1; }; done
}

# The game takes half a minute of real time, so all three play at once, each on a host of its own.
story="appeared skin tell objective door boss hazard blow finished"
players=()
prints "$story" timeout 240 "$work/barrow" "$barrow" "$work/c-barrow" &
players+=($!)
for runtime in dotnet mono; do
  prints "$story" csharp $runtime Barrow "$barrow" "$work/$runtime-barrow" &
  players+=($!)
done

serve "$yard"
prints "telegraph hit" timeout 60 target/debug/examples/first_hit "$invite" "$work/rust"
prints "telegraph hit" timeout 60 "$work/first_hit" "$invite" "$work/c"
prints "telegraph hit" csharp dotnet FirstHit "$invite" "$work/csharp"
prints hit target/python-tools/bin/python client/python/first_hit.py "$invite"
for player in "${players[@]}"; do wait "$player"; done
