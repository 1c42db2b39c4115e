"""What compare.py, capacity.py and timings.py share. docs/performance.md has their figures."""
