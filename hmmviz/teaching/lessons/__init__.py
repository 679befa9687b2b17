"""Lessons are TOML files that drive the live pages. docs/teaching.md gives the format."""

from hmmviz.teaching.lessons.course import LESSON_KEYS, at_step, current_lesson, left, started
from hmmviz.teaching.lessons.lesson import LIBRARY, Lesson, Step, parse_lesson

__all__ = [
    "LESSON_KEYS",
    "LIBRARY",
    "Lesson",
    "Step",
    "at_step",
    "current_lesson",
    "left",
    "parse_lesson",
    "started",
]
