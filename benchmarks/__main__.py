"""`python -m benchmarks [PART…]` prints the tables of docs/performance.md."""

import sys
from importlib import import_module

# Scaling comes first: a child process starts with the peak memory of its parent.
PARTS = ("scaling", "screen", "classroom", "starting", "engine", "marking")

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        import_module(f"benchmarks.{part}").main()
