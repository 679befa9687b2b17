import numpy as np
import pytest

import hmmviz as hv
from benchmarks.marking import BUGS, Student
from hmmviz.model.workspace import Workspace
from hmmviz.scenes.context import Context
from hmmviz.scenes.learn import learn_scene
from hmmviz.teaching.exercises import KINDS, exercise
from hmmviz.teaching.marking import check_work


def answer(task, part, bug=""):
    steps = task.model.emission.read(task.observations)[task.observations.codes].tolist()
    student = Student(task.model, steps, bug, lambda x: float(f"{x:.4g}"))
    return np.reshape(getattr(student, part.table)(), (len(part.rows), len(part.columns)))


@pytest.mark.parametrize("kind", KINDS)
def test_work_by_hand_is_marked_right_and_the_working_covers_it(kind):
    for seed in range(12):
        task = exercise(kind, seed)
        for part, section in zip(task.parts, task.working(), strict=True):
            marking = check_work(task.model, task.observations, part.table, answer(task, part))
            assert marking.correct
            assert (marking.rows, marking.columns) == (part.rows, part.columns)
            assert len(section.steps) == marking.given.size + (part.table == "alpha")


@pytest.mark.parametrize("kind", ["forward", "backward", "viterbi"])
def test_classic_mistakes_show_and_are_named(kind):
    for seed in range(5):
        task = exercise(kind, seed)
        for part in task.parts:
            for bug in ["no_backtrace"] if part.table == "path" else BUGS[part.table]:
                values = answer(task, part, bug)
                if part.table == "path":
                    values = np.array(task.model.states)[values]
                assert bug in check_work(task.model, task.observations, part.table, values).causes


def test_a_right_delta_clears_the_recursion_of_blame_for_the_path():
    task = exercise("viterbi", 29)
    delta, path = task.parts
    names = np.array(task.model.states)[answer(task, path, "no_backtrace")]

    def page(**grids):
        answers = {
            f"{table} {i} {j}": str(value)
            for table, grid in grids.items()
            for (i, j), value in np.ndenumerate(grid)
        }
        view = {"learn_panel": "exercises", "exercise": "viterbi", "variant": task.seed}
        return learn_scene(Context(Workspace(task.model, view=view | {"answers": answers}))).html

    assert "emission is left out" in page(path=names)
    shown = page(delta=answer(task, delta), path=names)
    assert "there is no backtrace" in shown and "emission is left out" not in shown


def test_variants_are_repeatable_differ_and_suit_hand_calculation():
    tasks = [exercise("viterbi", seed) for seed in range(30)]
    assert len({task.model for task in tasks}) == 30
    assert len({task.title for task in tasks}) == 5
    assert exercise("viterbi", 7).model == tasks[7].model
    for task in tasks:
        assert hv.viterbi(task.model, task.observations).ties == 1
        for matrix in ("start", "transition", "emission"):
            table = task.model.table(matrix)
            assert table.min() > 0 and (table == table.round(1)).all()


def test_steps_can_count_from_one():
    task = exercise("forward", 1, origin=1)
    assert task.parts[0].rows[0].startswith("1: ")
    assert task.working(origin=1)[0].steps[0].result.subscript == "1"


@pytest.mark.parametrize("arguments", [("sideways", 1), ("forward", -1), ("forward", 1.5)])
def test_refusals(arguments):
    with pytest.raises(hv.HMMError):
        exercise(*arguments)
