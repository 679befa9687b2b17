"""Where is my mistake? Marks a student's table, and names the likely cause."""

from hmmviz.teaching.marking.check import Marking, check_work
from hmmviz.teaching.marking.problem import LIMIT, TABLES

__all__ = ["LIMIT", "TABLES", "Marking", "check_work"]
