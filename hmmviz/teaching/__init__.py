"""Presets, lessons, exercises, marking, and a cell's arithmetic as data."""
