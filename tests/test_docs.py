import doctest
import json
import re
from pathlib import Path

import pytest

import hmmviz as hv
from hmmviz.limits import LIMITS
from hmmviz.teaching.lessons import parse_lesson

ROOT = Path(__file__).parent.parent


def block(page, language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)[1]


@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_python_examples(page):
    result = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


def test_the_lesson_example():
    assert parse_lesson(block("docs/teaching.md", "toml")).steps[0].reveal == "Now it has 0.9201."


def test_the_model_file_example(tmp_path):
    (tmp_path / "model.json").write_text(text := block("docs/formats.md", "json"))
    assert (
        hv.read_model(tmp_path / "model.json").transition.tolist() == json.loads(text)["transition"]
    )


def test_the_limits_are_as_stated():
    text = (ROOT / "docs/api.md").read_text("utf-8")
    assert all(f"| {what} | {most:,} |" in text for what, most in LIMITS.items())
