"""Settings for exercises. The first state favours the first symbol, and the second the last."""

from typing import NamedTuple


class Story(NamedTuple):
    title: str
    setting: str
    lead: str  # the words before the observations
    states: tuple[str, str]
    symbols: tuple[str, str, str]


STORIES = (
    Story(
        "a friend's weather",
        "Where your friend lives, each day is Dry or Wet. You hear only what she does.",
        "Her diary reads:",
        ("Dry", "Wet"),
        ("hike", "shop", "read"),
    ),
    Story(
        "the old machine",
        "Each hour a machine is either Fine or Worn. You see only the part that it makes.",
        "The parts are:",
        ("Fine", "Worn"),
        ("good", "fair", "bad"),
    ),
    Story(
        "the village doctor",
        "Each day a patient is Well or Sick. The doctor knows only how he says he feels.",
        "He reports:",
        ("Well", "Sick"),
        ("fresh", "tired", "dizzy"),
    ),
    Story(
        "the market",
        "Each week a market is in a Bull or a Bear mood. You see only how prices move.",
        "They go:",
        ("Bull", "Bear"),
        ("up", "flat", "down"),
    ),
    Story(
        "the cat next door",
        "Each hour the cat next door is In or Out. Through the wall you hear only the dog.",
        "You note:",
        ("In", "Out"),
        ("bark", "growl", "snore"),
    ),
)
