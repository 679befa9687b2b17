"""A token and its tag on each line, with blank lines between sentences."""

import re
from collections.abc import Sequence
from dataclasses import replace
from sys import intern

import numpy as np

from hmmviz.errors import HMMError
from hmmviz.io.observations.headings import role_of
from hmmviz.io.observations.numbers import looks_numeric
from hmmviz.io.observations.reading import Reading, Wishes
from hmmviz.io.observations.series import from_table
from hmmviz.io.observations.table import Table

SUFFIXES = (".conll", ".conllu", ".iob", ".bio", ".pos")
_HEADINGS = ("token", "tag", "sentence")
_REMARK = re.compile(r"# [^\t]*[=:][^\t]*$|# \S+ \S[^\t]*$|# new\w+$|-DOCSTART-")
_CONLLU_WIDTH, _CONLLU_FORM, _CONLLU_TAG = 10, 1, 3


def is_tagged(lines: Sequence[str]) -> bool:
    lines = [line.strip() for line in lines if not _REMARK.match(line)]
    rows = [_fields(line) for line in lines if line]
    pairs = [row for row in rows if len(row) == 2]
    if len(pairs) < max(2, 0.8 * len(rows)):
        return False
    if any(map(role_of, pairs[0])) and not _is_header(pairs[0]) and role_of(pairs[0][0]) != "time":
        return False
    tokens, tags = zip(*pairs, strict=True)
    if 2 * sum(bool(re.match(r"[-+]?\d", x) or re.search(r".[,;]", x)) for x in tokens) > len(
        pairs
    ):
        return False
    if 2 * len(set(tags) & set(tokens)) > len(set(tags)) or any(x.endswith(",") for x in tags[:1]):
        return False
    if "\n\n" in "\n".join(lines).strip():
        return looks_numeric(tags[0]) or 2 * sum(map(looks_numeric, tags)) < len(tags)
    # A single sentence: only tabs, and a first row like the rest, tell it from other text.
    tabbed = all("\t" in line for line in lines if line)
    return tabbed and tags[0] in tags[1:] and not any(map(looks_numeric, tags))


def read_tagged(text: str, wishes: Wishes) -> Reading:
    tokens: list[str] = []
    tags, sentences, lines = [], [], []
    count, sentence, width = 0, "", 0
    separator = "\t" if re.search(r"\S\t+\S", text[:10_000]) else None
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.strip()):
            sentence = ""
            continue
        fields = line.split(separator)
        if line[-1] == '"' and all(len(x) > 2 and x[0] == x[-1] == '"' for x in fields):
            fields = [field[1:-1].replace('""', '"') for field in fields]  # as R saves them
        if (line[0] in "#-" and _REMARK.match(line)) or (not tokens and _is_header(fields)):
            continue
        width = width or max(len(fields), 2)
        if len(fields) != width:
            raise HMMError(
                f"Line {number:,} has {len(fields)} field(s), not {width}. "
                "Each line needs a token and its tag, with a tab between them."
            )
        if len(fields) == _CONLLU_WIDTH:
            if not fields[0].isdecimal():  # a span of words, each of which has its own line
                continue
            fields = [fields[_CONLLU_FORM], fields[_CONLLU_TAG]]
        if not sentence:
            count += 1
            sentence = str(count)
        tokens.append(intern(fields[0]))  # a corpus repeats few words very often
        tags.append(intern(fields[-1]))
        sentences.append(sentence)
        lines.append(number)
    columns = tuple(np.array(column, dtype=object) for column in (tokens, tags, sentences))
    table = Table(_HEADINGS, columns, np.array(lines), "\t")
    if wishes.sequence is None:
        wishes = wishes._replace(sequence="sentence")
    reading = from_table(table, wishes._replace(symbols=list(set(tokens))), "Token–tag")
    return replace(reading, observations=replace(reading.observations, names=None))


def _fields(line: str) -> list[str]:
    line = line.strip()
    return line.split("\t") if "\t" in line else line.split()


def _is_header(fields: list[str]) -> bool:
    return fields[0].lower() in ("word", "token") and role_of(fields[-1]) == "state"
