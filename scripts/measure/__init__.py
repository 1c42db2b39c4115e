"""What compare.py, capacity.py and timings.py share. docs/bench.md says what each measures."""
