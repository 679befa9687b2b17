"""Worked examples to start from. `data/README.md` credits the data."""

import string
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from hmmviz.model import HMM, Categorical, Gaussian, Observations, Poisson
from hmmviz.model.freedom import Cell
from hmmviz.model.workspace import Settings, Workspace

DATA = Path(__file__).parent / "data"


@dataclass(frozen=True)
class Preset:
    key: str
    title: str
    notice: str  # what to look for
    after: str  # whose example it is
    build: Callable[[], Workspace]

    @cached_property
    def workspace(self) -> Workspace:
        return replace(self.build(), preset=self.key)


PRESETS: dict[str, Preset] = {}


def _preset(title: str, notice: str, after: str = "") -> Callable[[Callable[[], Workspace]], None]:
    def register(build: Callable[[], Workspace]) -> None:
        key = build.__name__.removeprefix("_")
        PRESETS[key] = Preset(key, title, notice, after, build)

    return register


def _typed(model: HMM, text: str, **details: Any) -> Workspace:
    return Workspace(model, model.observe(text), **details)


def _yearly(name: str, column: str) -> Observations:
    years, values = np.loadtxt(DATA / name, delimiter=",", skiprows=1, dtype=int).T
    return Observations.of(values, times=years.astype(str), columns=(column,))


def _three_boxes(transition: list[list[float]], states: list[str]) -> HMM:
    balls = Categorical([[0.5, 0.5], [0.4, 0.6], [0.7, 0.3]], "红白")
    return HMM([0.2, 0.4, 0.4], transition, balls, states)


_BOXES = _three_boxes([[0.5, 0.3, 0.2], [0.2, 0.5, 0.3], [0.3, 0.2, 0.5]], ["盒1", "盒2", "盒3"])
_COURSE = "a Chinese lecture course on EM and Baum-Welch"
_STAMP = "Stamp, A Revealing Introduction to Hidden Markov Models"


@_preset(
    "Weather",
    "At “shop”, Sunny has the larger α, yet the best path goes through Rainy.",
    "a Chinese tutorial on the three HMM algorithms",
)
def _weather() -> Workspace:
    emission = Categorical([[0.6, 0.3, 0.1], [0.1, 0.4, 0.5]], ["walk", "shop", "clean"])
    model = HMM([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], emission, ["Sunny", "Rainy"])
    return _typed(model, "walk shop clean")


@_preset("Boxes and balls", "Red (红), white (白), red: small enough to check by hand.", _COURSE)
def _boxes() -> Workspace:
    return _typed(_BOXES, "红白红")


@_preset(
    "Boxes, from a skewed start",
    "On Train, a slight skew is enough for the three boxes to drift apart.",
    _COURSE,
)
def _boxes_training() -> Workspace:
    balls = Categorical([[0.55, 0.45], [0.45, 0.55], [0.6, 0.4]], "红白")
    transition = [[0.4, 0.3, 0.3], [0.3, 0.4, 0.3], [0.3, 0.3, 0.4]]
    model = HMM([0.3, 0.3, 0.4], transition, balls, _BOXES.states)
    return _typed(model, "红红白红红白红白白红红红红红红白白白红红", truth=_BOXES)


@_preset(
    "Li Hang's boxes",
    "A is the transpose of the other boxes' A. The best path stays in box 3.",
    "Li Hang, Statistical Learning Methods, examples 10.2 and 10.3",
)
def _li_hang_boxes() -> Workspace:
    return _typed(_three_boxes(_BOXES.transition.T.tolist(), ["1", "2", "3"]), "红白红")


@_preset(
    "Ice cream",
    "Hot and cold days from cones eaten. Each state may also end the diary.",
    "Eisner, An Interactive Spreadsheet for Teaching the Forward-Backward Algorithm (2002)",
)
def _ice_cream() -> Workspace:
    cones = Categorical([[0.7, 0.2, 0.1], [0.1, 0.2, 0.7]], "123")
    model = HMM([0.5, 0.5], [[0.8, 0.1], [0.1, 0.8]], cones, "CH", end=[0.1, 0.1])
    return _typed(model, "233232322313311121113121112332322")


@_preset(
    "Dishonest casino",
    "Runs of sixes betray the loaded die (L), but its short spells go unseen.",
    "Durbin, Eddy, Krogh and Mitchison, Biological Sequence Analysis (1998)",
)
def _casino() -> Workspace:
    rolls, dice = (DATA / "casino.txt").read_text().split()
    faces = Categorical([[1 / 6] * 6, [0.1] * 5 + [0.5]], "123456")
    model = HMM([0.5, 0.5], [[0.95, 0.05], [0.1, 0.9]], faces, "FL")
    return Workspace(model, Observations.of(list(rolls), true_states=Observations.of(list(dice))))


@_preset("Tree rings", "The best path is not the most probable state at each step.", _STAMP)
def _tree_rings() -> Workspace:
    rings = Categorical([[0.1, 0.4, 0.5], [0.7, 0.2, 0.1]], "SML")
    return _typed(HMM([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], rings, "HC"), "SMSL")


@_preset("Left to right", "The word “cat”, sound by sound. The zeros in A forbid going back.")
def _left_to_right() -> Workspace:
    sounds = Categorical([[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.2, 0.7]], "kat")
    transition = np.array([[0.6, 0.4, 0], [0, 0.7, 0.3], [0, 0, 1]])
    return _typed(HMM([1, 0, 0], transition, sounds, ["Onset", "Vowel", "Coda"]), "kkaakatt")


@_preset(
    "Three coins",
    "A mixture: a first coin picks coin B or C afresh for each toss. See Why EM works.",
    _COURSE,
)
def _three_coins() -> Workspace:
    coins = Categorical([[0.4, 0.6], [0.7, 0.3]], "HT")
    model = HMM([0.3, 0.7], None, coins, "BC", mixture=True)
    guess = {"start:0:0": "0.5", "emission:0:0": "0.6", "emission:1:0": "0.2"}
    return _typed(model, "HTHHTTHHTHTHTTTHTHTTH", view={"guess": guess})


@_preset(
    "Two coins",
    "Five sets of tosses, each with one coin. π and A are locked, so only B is learned.",
    "Do and Batzoglou, What is the expectation maximization algorithm? (2008)",
)
def _two_coins() -> Workspace:
    model = HMM([0.5, 0.5], np.eye(2), Categorical([[0.6, 0.4], [0.5, 0.5]], "HT"), "AB")
    fixed: list[Cell] = [("start", 0, j) for j in (0, 1)]
    fixed += [("transition", i, j) for i in (0, 1) for j in (0, 1)]
    tosses = "HTTTHHTHTH\nHHHHTHHHHH\nHTHHHHHTHH\nHTHTTTHHTT\nTHHHTHHHTH"
    return _typed(model, tosses, settings=Settings(fixed=tuple(fixed)))


@_preset(
    "English letters",
    "On Train, the likelihood crosses a long plateau, and then one state takes the vowels.",
    _STAMP,
)
def _english_letters() -> Workspace:
    letters = Categorical(np.loadtxt(DATA / "letters_start.txt"), string.ascii_lowercase + " ")
    model = HMM([0.51316, 0.48684], [[0.47468, 0.52532], [0.51656, 0.48344]], letters)
    return _typed(model, (DATA / "opticks.txt").read_text(), view={"window": [0, 50]})


@_preset("Phage lambda", "A whole genome falls into a few long stretches, rich in GC or in AT.")
def _phage_lambda() -> Workspace:
    bases = Categorical([[0.25, 0.25, 0.3, 0.2], [0.27, 0.21, 0.2, 0.32]], "ACGT")
    model = HMM([0.5, 0.5], [[0.9999, 0.0001], [0.0002, 0.9998]], bases, ["GC-rich", "AT-rich"])
    return _typed(model, "".join((DATA / "lambda.fasta").read_text().splitlines()[1:]))


@_preset(
    "Earthquakes",
    "Major earthquakes a year. Train this start, then ask Fit how many states there are.",
    "Zucchini and MacDonald, Hidden Markov Models for Time Series",
)
def _earthquakes() -> Workspace:
    model = HMM([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], Poisson([10, 30]), ["Calm", "Active"])
    return Workspace(model, _yearly("earthquakes.csv", "count"), Settings(tol=1e-10))


@_preset("The Nile", "A century of yearly flow, with one lasting drop in 1899.")
def _nile() -> Workspace:
    flows = Gaussian([850, 1100], [15000, 18000])
    model = HMM([0.5, 0.5], [[0.98, 0.02], [0.02, 0.98]], flows, ["Low", "High"])
    return Workspace(model, _yearly("nile.csv", "flow"))
