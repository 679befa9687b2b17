"""FASTA: one sequence a record."""

import re
from collections.abc import Sequence
from dataclasses import replace

from hmmviz.errors import HMMError
from hmmviz.io.observations.plain import by_character
from hmmviz.model import Observations
from hmmviz.model.names import listed

SUFFIXES = (".fasta", ".fa", ".fna", ".faa", ".fas")
_SPACING = str.maketrans("", "", " \t\n\u00a0")


def is_fasta(lines: Sequence[str]) -> bool:
    filled = [line.strip() for line in lines if line.strip() and not line.startswith(";")]
    return len(filled) > 1 and filled[0].startswith(">") and len(filled[0]) > 1


def read_fasta(text: str, symbols: Sequence[str]) -> Observations:
    if ";" in text:
        text = re.sub(r"^;.*", "", text, flags=re.MULTILINE)
    preamble, *records = re.split(r"\n[ \t]*>", "\n" + text)
    if preamble.strip() or not records:
        raise HMMError("A FASTA file begins with a line such as “>name”. Remove what is above it.")
    names: list[str] = []
    sequences, line = [], preamble.count("\n") + 1
    for record in records:
        title, _, body = record.partition("\n")
        if stranger := re.search(r"[^A-Za-z*?.\- \t\n\u00a0]", body):
            line += body.count("\n", 0, stranger.start()) + 1
            raise HMMError(f"Line {line:,}: {listed([stranger[0]])} is not a base or a residue.")
        names.append(next(iter(title.split()), str(len(names) + 1)))
        sequences.append(body.translate(_SPACING).upper())  # lower case only marks repeats
        if not sequences[-1]:
            raise HMMError(f"Line {line:,}: the record {listed(names[-1:])} has no sequence.")
        line += record.count("\n") + 1
    obs = replace(by_character(sequences), names=tuple(names))
    is_unknown_base = set(obs.values) <= set("ACGTUN-") and "N" not in symbols
    return obs.renamed({"N": None}) if is_unknown_base else obs
