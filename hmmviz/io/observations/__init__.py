"""Observations from text, tables, FASTA and token–tag files."""
