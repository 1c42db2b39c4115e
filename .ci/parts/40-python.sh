#!/usr/bin/env bash
set -euo pipefail
export PYTHONDONTWRITEBYTECODE=1

.ci/need python3 python3
# Debian ships ensurepip, which a virtual environment needs, in a package of its own.
python3 -c 'import ensurepip' 2>/dev/null || .ci/need python3-venv python3-venv
tools=target/python-tools
python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0 aioquic==1.11.0 \
    jsonschema==4.26.0

"$tools/bin/ruff" check --no-cache
git ls-files -z '*.py' | xargs -0 "$tools/bin/ruff" format --no-cache --check
mypy=("$tools/bin/mypy" --config-file scripts/mypy.ini --cache-dir target/mypy)
git ls-files -z '*.py' ':!:*/tests/*' ':!:scripts/lab/*' | xargs -0 "${mypy[@]}"
# Apart, because `lab` is a module to the lab's scripts and a folder to the others.
"${mypy[@]}" scripts/lab/*.py
PYTHONPATH=scripts "$tools/bin/python" -m unittest discover --start-directory scripts/tests
python3 client/python/test_goldens.py
