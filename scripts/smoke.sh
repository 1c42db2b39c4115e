#!/bin/sh
# The smoke set: acceptance criteria 9, 10, 21, 32 and 35.
set -eu
cd "$(dirname "$0")/.."
exec cargo test --workspace --test rules --test config -- ac9_ ac10_ ac21_ ac32_ ac35_
