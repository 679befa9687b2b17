"""How well `check_work` marks simulated students, on seeded random models.

The students below share no code with the checker. They work cell by cell in plain floats, and
round as they go. Run with `python -m benchmarks.marking`.
"""

import math
from collections.abc import Callable, Iterable
from itertools import product
from typing import Any

import numpy as np

from hmmviz import HMM, Categorical, Gaussian, Poisson
from hmmviz.teaching.marking import TABLES, check_work

Rounder = Callable[[float], float]
_SHARED = ["transposed", "no_emission", "emission_step", "emission_state", "symbols_off_by_one"]
BUGS = {
    "alpha": [*_SHARED, "max_for_sum", "no_first_emission"],
    "beta": [*_SHARED, "max_for_sum", "beta_zero", "beta_forwards"],
    "delta": [*_SHARED, "sum_for_max", "no_first_emission"],
    "path": ["no_backtrace", "transposed", "symbols_off_by_one"],
    "gamma": ["not_normalised", "transposed", "no_first_emission", "emission_step"],
    "xi": ["not_normalised", "transposed", "emission_state", "xi_from_gammas"],
    "start": ["not_normalised", "transposed", "no_first_emission"],
    "transition": ["last_step_counted", "transposed", "xi_from_gammas"],
    "emission": ["transposed", "max_for_sum", "beta_forwards"],
}
ROUNDINGS: dict[str, Rounder] = {
    "a program's full precision": lambda x: x,
    "4 significant digits, carried": lambda x: float(f"{x:.4g}"),
    "3 significant digits, carried": lambda x: float(f"{x:.3g}"),
    "4 decimal places, carried": lambda x: round(x, 4),
}


class Student:
    """Follows the textbook but for one `bug`, and goes on from each number as `written`."""

    def __init__(self, model: HMM, steps: list[float], bug: str = "", written: Rounder = float):
        self.model, self.steps, self.bug, self.written = model, steps, bug, written
        self.states, self.length = range(model.n_states), len(steps)

    def b(self, state: int, t: int) -> float:
        emission, seen = self.model.emission, self.steps[t]
        if isinstance(emission, Categorical):
            return emission.probabilities[state][int(seen) - (self.bug == "symbols_off_by_one")]
        if isinstance(emission, Poisson):
            rate = emission.rates[state]
            return self.written(math.exp(-rate) * rate**seen / math.factorial(int(seen)))
        mean, variance = emission.table[state]
        density = math.exp(-((seen - mean) ** 2) / variance / 2) / math.sqrt(math.tau * variance)
        return self.written(density)

    def move(self, i: int, j: int, t: int) -> float:
        """From i at step t − 1 to j at step t."""
        a = self.model.transition[j][i] if self.bug == "transposed" else self.model.transition[i][j]
        if self.bug == "no_emission":
            return a
        return a * self.b(
            i if self.bug == "emission_state" else j, t - (self.bug == "emission_step")
        )

    def _forward(self, join: Callable[[Iterable[float]], float]) -> list[list[float]]:
        first = [1 if self.bug == "no_first_emission" else self.b(i, 0) for i in self.states]
        rows = [[self.written(self.model.start[i] * first[i]) for i in self.states]]
        for t in range(1, self.length):
            ways = [[rows[-1][i] * self.move(i, j, t) for i in self.states] for j in self.states]
            rows.append([self.written(join(way)) for way in ways])
        return rows

    def alpha(self) -> list[list[float]]:
        return self._forward(max if self.bug == "max_for_sum" else sum)

    def delta(self) -> list[list[float]]:
        return self._forward(sum if self.bug == "sum_for_max" else max)

    def beta(self) -> list[list[float]]:
        join: Any = max if self.bug == "max_for_sum" else sum
        rows = [[0.0 if self.bug == "beta_zero" else 1.0 for _ in self.states]]
        forwards = self.bug == "beta_forwards"
        for t in range(1, self.length) if forwards else range(self.length - 1, 0, -1):
            ways = [[self.move(i, j, t) * rows[-1][j] for j in self.states] for i in self.states]
            rows.append([self.written(join(map(self.written, way))) for way in ways])
        return rows if forwards else rows[::-1]

    def path(self) -> list[int]:
        delta = self.delta()
        if self.bug == "no_backtrace":
            return [int(np.argmax(row)) for row in delta]
        path = [int(np.argmax(delta[-1]))]
        for t in range(self.length - 1, 0, -1):
            ways = [delta[t - 1][i] * self.move(i, path[0], t) for i in self.states]
            path.insert(0, int(np.argmax(ways)))
        return path

    def _write(self, values: Any) -> Any:
        return np.vectorize(self.written, otypes=[float])(values)

    def _total(self) -> float:
        return 1 if self.bug == "not_normalised" else sum(self.alpha()[-1])

    def gamma(self) -> Any:
        return self._write(np.multiply(self.alpha(), self.beta()) / self._total())

    def xi(self) -> Any:
        alpha, beta, gamma, total = self.alpha(), self.beta(), self.gamma(), self._total()
        xi = np.empty((self.length - 1, len(self.states), len(self.states)))
        for t, i, j in np.ndindex(xi.shape):
            xi[t, i, j] = alpha[t][i] * self.move(i, j, t + 1) * beta[t + 1][j] / total
            if self.bug == "xi_from_gammas":
                xi[t, i, j] = gamma[t, i] * gamma[t + 1, j]
        return self._write(xi)

    def start(self) -> Any:
        return self.gamma()[0]

    def transition(self) -> Any:
        visits = self.gamma() if self.bug == "last_step_counted" else self.gamma()[:-1]
        return self._write(self.xi().sum(axis=0) / visits.sum(axis=0)[:, None])

    def emission(self) -> Any:
        shares, steps = self.gamma() / self.gamma().sum(axis=0), np.array(self.steps)
        if isinstance(self.model.emission, Categorical):
            symbols = range(len(self.model.emission.symbols))
            return self._write(np.transpose([shares[steps == k].sum(axis=0) for k in symbols]))
        columns = [steps @ shares]
        if isinstance(self.model.emission, Gaussian):
            columns.append(((steps[:, None] - columns[0]) ** 2 * shares).sum(axis=0))
        return self._write(np.transpose(columns))


def homework(rng: np.random.Generator, symbols_only: bool = False) -> tuple[HMM, list[float]]:
    """Two or three states with probabilities in twentieths, and three or four steps."""
    n, length = int(rng.integers(2, 4)), int(rng.integers(3, 5))

    def rows(count: int, width: int) -> Any:
        shares = rng.dirichlet(np.ones(width), count)
        return (1 + np.array([rng.multinomial(20 - width, row) for row in shares])) / 20

    family = 0 if symbols_only else rng.choice(3, p=[0.6, 0.2, 0.2])
    emission, steps = [
        (Categorical(rows(n, 3)), rng.integers(0, 3, length)),
        (Poisson(rng.uniform(0.5, 3, n).round(1)), rng.integers(0, 4, length)),
        (Gaussian(rng.normal(0, 0.7, n).round(1), [1] * n), rng.normal(0, 0.7, length).round(1)),
    ][family]
    model = HMM(rows(1, n)[0], rows(n, n), emission)
    # Nobody could go on from a P(O) that rounds to 0.
    if not any(Student(model, steps.tolist(), "", lambda x: round(x, 4)).alpha()[-1]):
        return homework(rng, symbols_only)
    return model, steps.tolist()


def handed_in(rng: np.random.Generator, table: str, values: Any, is_program: bool) -> Any:
    """Half the tables lie the other way round, and programs also rescale or take logs."""
    values = np.array(values)
    if is_program and table in ("alpha", "beta", "delta") and values.all():
        if rng.random() < 0.4:
            values = values / values.sum(axis=1, keepdims=True)
        if rng.random() < 0.4:
            values = np.log(values) / rng.choice([1, -1, math.log(2), math.log(10)])
    return values.T if values.ndim == 2 and rng.random() < 0.5 else values


def false_alarms(rounding: str, cases: int, seed: int = 0) -> tuple[int, int]:
    """Of right tables, how many are marked wrong, and how many there were."""
    rng, wrong = np.random.default_rng(seed), 0
    for table, _ in product(TABLES, range(cases)):
        model, steps = homework(rng)
        values = getattr(Student(model, steps, "", ROUNDINGS[rounding]), table)()
        values = handed_in(rng, table, values, "program" in rounding)
        wrong += not check_work(model, steps, table, values).correct
    return wrong, cases * len(TABLES)


@np.errstate(divide="ignore", invalid="ignore")  # a bug can make P(O) round to 0
def diagnoses(table: str, cases: int, seed: int = 0) -> dict[str, int]:
    """What becomes of tables that a bug changes by more than 1% of their largest value."""
    rng = np.random.default_rng(seed)
    counts = dict.fromkeys(["alone", "among several", "not named", "marked right"], 0)
    for bug in BUGS[table]:
        done = 0
        while done < cases:
            model, steps = homework(rng, symbols_only=bug == "symbols_off_by_one")
            right, wrong = (np.array(getattr(Student(model, steps, b), table)()) for b in ("", bug))
            if np.abs(right - wrong).max() <= 0.01 * np.abs(right).max():
                continue
            rounding = list(ROUNDINGS)[done % len(ROUNDINGS)]
            values = getattr(Student(model, steps, bug, ROUNDINGS[rounding]), table)()
            values = handed_in(rng, table, values, "program" in rounding)
            marking = check_work(model, steps, table, values)
            named = "alone" if len(marking.causes) == 1 else "among several"
            missed = "marked right" if marking.correct else "not named"
            counts[named if bug in marking.causes else missed] += 1
            done += 1
    return counts


def main() -> None:
    print("| Wrong work | Tables | Cause named alone | Among several | Not named | Marked right |")
    print("| --- |" + " ---: |" * 5)
    results = {
        title: list(diagnoses(table, 12, seed).values())
        for seed, (table, title) in enumerate(TABLES.items(), 100)
    }
    results["All"] = np.sum(list(results.values()), axis=0).tolist()
    for title, counts in results.items():
        shares = " | ".join(f"{count / sum(counts):.1%}" for count in counts)
        print(f"| {title} | {sum(counts)} | {shares} |")
    print("\n| Right work, to | Tables | Marked wrong |\n| --- | ---: | ---: |")
    for seed, rounding in enumerate(ROUNDINGS, 200):
        wrong, cases = false_alarms(rounding, 40, seed)
        print(f"| {rounding} | {cases} | {wrong / cases:.1%} |")


if __name__ == "__main__":
    main()
