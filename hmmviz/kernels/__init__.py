"""Loops over plain arrays, written as plain Python and compiled by numba when that pays."""
