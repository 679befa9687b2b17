import re
from pathlib import Path

import pytest

import hmmviz
from hmmviz import HMMError
from hmmviz.model.hmm import MATRICES
from hmmviz.scenes.trellis.page import STEPPING, TABLES
from hmmviz.teaching.lessons import current_lesson, parse_lesson
from hmmviz.teaching.lessons.views import VIEW_KEYS
from hmmviz.teaching.presets import PRESETS

STEP = 'title = "t"\n[[step]]\nquestion = "q"\nchoices = ["a", "b"]\nreveal = "r"\n'


def test_numbers_come_from_the_engine():
    lesson = parse_lesson(STEP + 'answer = 1\ntext = "{alpha 1 Sunny}, {likelihood}"')
    assert lesson.steps[0].text == "0.0804, 0.03564"


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("answer = 1", "needs 'text'"),
        ('answer = 3\ntext = ""', "from 1 to 2"),
        ('answer = 1\ntext = "{alpha 9 Sunny}"', "Cannot work out"),
        ('answer = 1\ntext = "{__class__}"', "not a quantity"),
        ('answer = 1\ntext = ""\nprest = "casino"', "“prest” is not one of"),
        ('answer = 1\ntext = ""\nstart = [0.5, 0.6]', "sums to 1.1"),
        ('answer = 1\ntext = ""\ncover = ["gama"]', "“gama” is not one of"),
        ('answer = 1\ntext = ""\nsettings = { max_iter = "x" }', "Step 1"),
        ('answer = 1\ntext = ""\nview = { day = 2027-01-01 }', "Step 1"),
        (
            'answer = 1\ntext = ""\nview = { tabel = "delta" }',
            "Step 1.*“tabel”.*nearest is “table”",
        ),
        ('answer = 1\ntext = ""\nthen = { view = { pannel = "paths" } }', "nearest is “panel”"),
        ('answer = 1\ntext = ""\nsettings = { maxiter = 5 }', "“maxiter” is not one of"),
        ('answer = 1\ntext = ""\ncover = "gama"', "“gama” is not one of"),
        ("answer = ", "not valid TOML"),
    ],
)
def test_a_faulty_lesson_names_its_fault(rest, cause):
    with pytest.raises(HMMError, match=cause):
        parse_lesson(STEP + rest)


def test_a_saved_lesson_goes_on_despite_an_unknown_view_setting():
    text = STEP + 'answer = 1\ntext = ""\nview = { tabel = "delta" }'
    assert current_lesson(PRESETS["weather"].workspace.viewing(lesson=text)).title == "t"


def test_lessons_know_just_the_view_settings_that_the_pages_read():
    files = Path(hmmviz.__file__).parent.rglob("*.py")
    source = "".join(path.read_text("utf-8") for path in files)
    named = re.findall(r'(?:\bview\)?\.\w+\(|Window\(\s*context,)\s*"(\w+)"', source)
    frames = [f"frame_{table}_{way}" for table in TABLES for way in STEPPING if way != "off"]
    paging = [f"{m}_{axis}" for m in MATRICES for axis in re.findall(r'\._page\("(\w+)"', source)]
    assert {*named, *frames, *paging} == VIEW_KEYS
