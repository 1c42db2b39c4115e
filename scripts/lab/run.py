#!/usr/bin/env python3
"""Runs the tests in scripts/lab/tests against target/debug/tidehost, or $TIDEHOST."""

import argparse
import os
import sys
import unittest
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def cases(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from cases(test)
        else:
            yield test


def passes(case: unittest.TestCase) -> bool:
    result = unittest.TestResult()
    case.run(result)
    faults = [text for _, text in result.failures + result.errors]
    outcome = "FAILED" if faults else "skipped" if result.skipped else "ok"
    print("\n".join([f"{outcome:7} {case.id()}", *faults]), flush=True)
    return not faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the tests with one of these in its name")
    parser.add_argument("--sample", action="store_true", help="leave out the slow tests")
    parser.add_argument("--jobs", type=int, default=6, help="labs at once; they mostly wait")
    options = parser.parse_args()
    if options.sample:
        os.environ["LAB_SAMPLE"] = "1"

    found = cases(unittest.defaultTestLoader.discover(str(Path(__file__).parent / "tests")))
    chosen = [case for case in found if any(word in case.id() for word in options.words or [""])]
    if not chosen:
        sys.exit("no test has such a name")
    with ThreadPoolExecutor(options.jobs) as pool:
        failed = list(pool.map(passes, chosen)).count(False)
    sys.exit(f"{failed} of {len(chosen)} failed" if failed else None)


if __name__ == "__main__":
    main()
