import re
from xml.etree import ElementTree

import numpy as np
import pytest

import hmmviz as hv
from hmmviz.export.sheets import exercise_sheets
from hmmviz.figures.formula import arithmetic_html
from hmmviz.figures.html import tag
from hmmviz.teaching.exercises import KINDS, exercise
from hmmviz.teaching.expression import Arithmetic, Term, ratio
from hmmviz.teaching.marking import check_work


def pages(document):
    return [ElementTree.fromstring(x) for x in re.findall("<article.*?</article>", document)]


def test_each_variant_has_its_own_numbered_pages():
    sheets = exercise_sheets(["forward", "viterbi"], 2, first_seed=8)
    for document in sheets:
        numbers = [page.find("header/p").text.split()[-1] for page in pages(document)]
        assert numbers == ["8", "8", "9", "9"]
        assert not re.search(r"<script|<link|src=|url\(|@import", document)


def test_the_questions_give_nothing_away():
    for page in pages(exercise_sheets(KINDS, 1).questions):
        cells = page.findall("div[@class='tables blank']//td")
        assert cells and not any(cell.text for cell in cells)
        assert page.find(".//div[@class='formula']") is None


def test_the_answers_in_the_key_are_marked_right():
    for kind, page in zip(KINDS, pages(exercise_sheets(KINDS, 1, 3, origin=1).key), strict=True):
        task, tables = exercise(kind, 3), page.findall("div[@class='tables answers']//tbody")
        for part, table in zip(task.parts, tables, strict=True):
            cells = np.array([[cell.text for cell in row.iter("td")] for row in table])
            assert check_work(task.model, task.observations, part.table, cells).correct
        assert tables[0].find("tr/th").text.startswith("1: ")
        assert len(page.findall(".//div[@class='formula']")) >= 7


@pytest.mark.parametrize("arguments", [([], 1), (["forward"], 0), (["forward"], 10**6), (["x"], 1)])
def test_refusals(arguments):
    with pytest.raises(hv.HMMError):
        exercise_sheets(*arguments)


def test_the_key_has_the_four_significant_digits_that_the_sheet_asks_for():
    task, [page] = exercise("baum_welch", 1), pages(exercise_sheets("baum_welch", 1).key)
    posterior = hv.forward_backward(task.model, task.observations)
    values = np.concatenate([posterior.gamma, posterior.xi(0), posterior.xi(1)]).ravel()
    assert values.min() < 0.1  # or four places would do
    for path in (".//td", ".//span[@class='worked']/b"):
        assert {f"{x:.4g}" for x in values} <= {cell.text for cell in page.findall(path)}


def test_every_part_of_a_formula_is_escaped_once():
    term = Term("<a>", "<b>", "<s> & 50%", 0.0)
    formula = tag("div", arithmetic_html(Arithmetic(term, ratio(term, term), "")))
    assert "".join(ElementTree.fromstring(formula).itertext()).count("<a><b>(<s> & 50%)") == 3
