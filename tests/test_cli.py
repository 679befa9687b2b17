import errno
import socket
from unittest.mock import Mock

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


@pytest.fixture
def streamlit(monkeypatch):
    monkeypatch.setattr("hmmviz.ui.server.streamlit", mock := Mock())
    return mock


def test_a_busy_port_is_named_with_its_cure(streamlit):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        with pytest.raises(SystemExit, match=f"Port {port} is in use.*--port"):
            main(["--port", port])
    main(["--port", port])
    streamlit.assert_called_once()


@pytest.mark.parametrize(
    ("port", "code", "cause"),
    [
        ("80", errno.EACCES, "reserved"),
        ("8501", errno.EADDRNOTAVAIL, "--host"),
        ("70000", 0, "no port"),
    ],
)
def test_other_addresses_that_cannot_be_served(streamlit, monkeypatch, port, code, cause):
    monkeypatch.setattr(socket, "create_server", Mock(side_effect=OSError(code, "")))
    with pytest.raises(SystemExit, match=cause):
        main(["--port", port])
