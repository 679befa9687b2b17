"""Loops over plain arrays, written as plain Python and compiled by numba when that pays."""

import numpy as np

# Once glibc has seen so large a block freed, it stops returning smaller ones to the system. Each
# call would otherwise fault its tables in afresh, which can take four times as long as its sums.
np.empty(30 * 2**20, dtype=np.uint8)
