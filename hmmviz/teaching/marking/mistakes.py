"""The known ways of going wrong. Each is a recipe that can be run, and what to tell the student."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from hmmviz.teaching.marking.problem import RECURSIONS, TABLES
from hmmviz.teaching.marking.recipes import RIGHT, Recipe, Sweep, Worker

POSTERIORS = ("gamma", "xi", "start", "transition", "emission")  # all that needs both α and β
FROM_ALPHA, FROM_BETA = ("alpha", *POSTERIORS), ("beta", *POSTERIORS)
VITERBI = ("delta", "path")


class Mistake(NamedTuple):
    name: str  # a phrase
    cure: str
    tables: tuple[str, ...]  # those that it can spoil
    variants: tuple[Sweep | Recipe, ...] = ()

    def recipes(self, table: str) -> Iterator[Recipe]:
        for variant in self.variants if table in self.tables else ():
            if isinstance(variant, Recipe):
                yield variant
            elif table in RECURSIONS or table == "path":
                yield Recipe(variant, variant)
            else:
                yield from self._spread(variant, table)

    def _spread(self, sweep: Sweep, table: str) -> Iterator[Recipe]:
        """A fault may be in α, in β, in ξ or in all, and then the two usual divisors differ."""
        places = [Recipe(forward=sweep)] * ("alpha" in self.tables)
        places += [Recipe(backward=sweep)] * ("beta" in self.tables)
        if len(places) == 2:
            places.append(Recipe(sweep, sweep, sweep))
            if table in ("xi", "transition"):
                places += [Recipe(sweep, sweep), Recipe(bridge=sweep)]
        for recipe in places:
            yield from (recipe, recipe._replace(divisor="likelihood"))


def _finished(*ways: str) -> tuple[Recipe, ...]:
    return tuple(RIGHT._replace(finish=way) for way in ways)


MISTAKES = {
    "transposed": Mistake(
        "A is transposed",
        "A row of A is the state you leave, and a column the state you enter.",
        tuple(TABLES),
        (Sweep(transposed=True),),
    ),
    "max_for_sum": Mistake(
        "a maximum is taken instead of a sum",
        "α and β add up all the paths. Only Viterbi keeps just the best.",
        ("alpha", *FROM_BETA),
        (Sweep(swapped=True),),
    ),
    "sum_for_max": Mistake(
        "a sum is taken instead of a maximum",
        "δ keeps only the best way into each state. Adding them up gives α.",
        VITERBI,
        (Sweep(swapped=True),),
    ),
    "no_first_emission": Mistake(
        "the first emission is left out",
        "The first state emits too: start from π times b of the first observation.",
        FROM_ALPHA + VITERBI,
        (Sweep(silent="first"),),
    ),
    "no_emission": Mistake(
        "the emission is left out of the recursion",
        "Every move is multiplied by b: the chance that the state entered shows what was seen.",
        tuple(TABLES),
        (Sweep(silent="later"), Sweep(silent="all")),
    ),
    "emission_step": Mistake(
        "the emission is taken from the wrong step",
        "A move from step t to step t + 1 goes with the observation at t + 1.",
        tuple(TABLES),
        (Sweep(lag=1), Sweep(lag=1, wraps=True), Sweep(lag=-1), Sweep(lag=-1, wraps=True)),
    ),
    "emission_state": Mistake(
        "the emission is taken from the wrong state",
        "It is the state entered that emits, not the state left.",
        tuple(TABLES),
        (Sweep(emits_on_leaving=True),),
    ),
    "symbols_off_by_one": Mistake(
        "the symbols are off by one",
        "Each observation reads the neighbouring column of B. Do you count from 0, or from 1?",
        tuple(TABLES),
        (Sweep(symbol_shift=1), Sweep(symbol_shift=-1)),
    ),
    "no_start": Mistake(
        "π is left out",
        "The first step is π times b, not b alone.",
        FROM_ALPHA + VITERBI,
        (Sweep(no_start=True),),
    ),
    "no_end": Mistake(
        "the end probabilities are left out",
        "In this model, the last state must also move to the end.",
        (*FROM_BETA, "path"),
        (Sweep(log_closing=0.0),),
    ),
    "beta_zero": Mistake(
        "β starts at 0",
        "At the last step β is 1, or the end probability if there is one. Only log 1 is 0.",
        FROM_BETA,
        (Sweep(log_closing=-math.inf),),
    ),
    "log_beta_one": Mistake(
        "log β starts at 1",
        "It is β that starts at 1, so its logarithm starts at 0.",
        ("beta",),
        tuple(Sweep(log_closing=math.log(base)) for base in (math.e, 2, 10)),
    ),
    "beta_forwards": Mistake(
        "β is run forwards",
        "β starts at the last step, and each step is worked out from the one after it.",
        FROM_BETA,
        (Sweep(forwards=True), Sweep(forwards=True, lag=1)),
    ),
    "no_backtrace": Mistake(
        "there is no backtrace",
        "The largest δ settles only the last state. From there, follow the back-pointers ψ.",
        ("path",),
        _finished("largest"),
    ),
    "path_reversed": Mistake(
        "the path is written backwards",
        "The backtrace finds the last state first, so reverse what it gives.",
        ("path",),
        _finished("reversed"),
    ),
    "posterior_path": Mistake(
        "each step takes its most probable state",
        "The largest γ at each step need not make the best path. Use δ and its back-pointers.",
        ("path",),
        _finished("posterior"),
    ),
    "not_normalised": Mistake(
        "the values are not normalised",
        "Divide γ and ξ by P(O), and counts by their row's total, so that they sum to 1.",
        POSTERIORS,
        (Recipe(divisor="none"), *_finished("counts")),
    ),
    "no_beta": Mistake(
        "β is left out of γ",
        "α alone knows only the past. γ is α times β, over P(O).",
        ("gamma", "start", "emission"),
        _finished("filtered"),
    ),
    "xi_from_gammas": Mistake(
        "ξ is taken as γ at one step times γ at the next",
        "Neighbouring states are not independent. ξ is α × a × b × β, over P(O).",
        ("xi", "transition"),
        _finished("independent"),
    ),
    "xi_by_rows": Mistake(
        "each row of ξ is normalised by itself",
        "All the pairs of one step sum to 1 together. A row sums to γ.",
        ("xi", "transition"),
        _finished("conditional"),
    ),
    "xi_flipped": Mistake(
        "“from” and “to” are swapped in ξ",
        "In ξ(i, j), i is the state at the earlier step.",
        ("xi", "transition"),
        _finished("flipped"),
    ),
    "last_step_counted": Mistake(
        "A's denominator includes the last step",
        "No move leaves the last step, so sum γ over all the steps but that one.",
        ("transition",),
        _finished("last_step"),
    ),
    "last_step_dropped": Mistake(
        "the last step is left out of the counts",
        "The last step emits like any other, and with end probabilities it also moves to the end.",
        ("transition", "emission"),
        _finished("all_but_last"),
    ),
    "start_steps": Mistake(
        "π is counted over the wrong steps",
        "The new π is γ at the first step. Only a mixture averages γ over all the steps.",
        ("start",),
        _finished("all_steps"),
    ),
    # It is known by its zeros, not by a recipe: just where they begin depends on the program.
    "underflow": Mistake(
        "the numbers underflow",
        "They get too small for floating point. Rescale each step, or work in logarithms.",
        ("path",),
        _finished("plain_floats"),
    ),
}


def suspects(worker: Worker) -> Iterator[tuple[str, Recipe]]:
    """The mistakes that could spoil this table, and none that the student already has right."""
    table, settled = worker.problem.table, worker.problem.settled
    for slug, mistake in MISTAKES.items():
        for recipe in mistake.recipes(table):
            if not any(worker.spoils(recipe, earlier) for earlier in settled):
                yield slug, recipe
