import pytest

from hmmviz import HMMError
from hmmviz.teaching.lessons import parse_lesson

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
        ("answer = ", "not valid TOML"),
    ],
)
def test_a_faulty_lesson_names_its_fault(rest, cause):
    with pytest.raises(HMMError, match=cause):
        parse_lesson(STEP + rest)
