import pytest

import hmmviz as hv
from hmmviz.cli import main
from tests.support import preset


def test_a_report_from_a_model_and_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hv.write_model(preset("weather")[0], "model.json")
    (tmp_path / "days.txt").write_text("walk shop clean\n")
    main(["report", "--model", "model.json", "--data", "days.txt", "-o", "out.html"])
    assert "<b>0.03564</b>" in (tmp_path / "out.html").read_text("utf-8").replace("\\u003c", "<")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--data", "absent.csv"], "absent.csv"),
        (["--preset", "casino", "--data", "days.txt"], "not a symbol"),
    ],
)
def test_bad_input_ends_with_its_cause(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "days.txt").write_text("walk shop clean\n")
    with pytest.raises(SystemExit, match=cause):
        main(arguments)
