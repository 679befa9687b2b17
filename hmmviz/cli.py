"""The `hmmviz` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from hmmviz.errors import HMMError
from hmmviz.export.report import report
from hmmviz.io import ColumnChoiceError, Store, load_workspace, read_model, read_observations
from hmmviz.io.files import read_bytes
from hmmviz.launch import workspace_with
from hmmviz.model import Categorical
from hmmviz.model.workspace import Workspace
from hmmviz.scenes.changes import with_observations, with_starter
from hmmviz.teaching.presets import PRESETS


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    options = parser.parse_args(arguments)
    if (options.command == "report") != bool(options.output):
        parser.error("`report` and -o FILE.html go together")
    try:
        (_report if options.command == "report" else _serve)(options)
    except ColumnChoiceError as error:
        sys.exit(f"hmmviz: {error} Give --column NAME for each.")
    except (HMMError, OSError) as error:
        sys.exit(f"hmmviz: {error}")


def _report(options: argparse.Namespace) -> None:
    workspace = _workspace(options) or PRESETS["weather"].workspace
    options.output.write_text(report(workspace), "utf-8")


def _serve(options: argparse.Namespace) -> None:
    if workspace := _workspace(options):
        store = Store()
        store.save(os.environ.setdefault("HMMVIZ_OPEN", store.new_id()), workspace)
    from hmmviz.ui.server import serve  # Streamlit is slow to import, and a report does without

    serve(options.port, options.host, browser=not options.no_browser)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("hmmviz", description="A glass box for hidden Markov models.")
    add = parser.add_argument
    add(
        "command",
        nargs="?",
        choices=["report"],
        help="write an offline HTML file instead of opening the app",
    )
    add("-o", "--output", type=Path, metavar="FILE.html", help="where `report` writes")
    start = parser.add_mutually_exclusive_group().add_argument
    start("--model", type=Path, metavar="FILE", help="a model, or a saved .hmmviz workspace")
    start(
        "--preset",
        choices=PRESETS,
        metavar="NAME",
        help=f"instead of --model: {', '.join(PRESETS)}",
    )
    add(
        "--data",
        type=Path,
        metavar="FILE",
        help="observations: text, CSV, TSV, xlsx, FASTA or token-tag",
    )
    add(
        "--column",
        action="append",
        metavar="NAME",
        help="a column of values in the data; repeat for more",
    )
    for role in ("time", "sequence", "state"):
        add(f"--{role}", metavar="NAME", help=f"the data's {role} column, or '' for none")
    add("--sheet", metavar="NAME", help="the worksheet of an xlsx file")
    add("--by", choices=["character", "word"], help="how to split plain text")
    add("--encoding", metavar="NAME", help="of the data, if not UTF-8")
    add("--port", type=int, metavar="N")
    add(
        "--host",
        metavar="ADDRESS",
        help="serve a class at this address of this machine, not only on loopback",
    )
    add("--no-browser", action="store_true")
    return parser


def _workspace(options: argparse.Namespace) -> Workspace | None:
    workspace = PRESETS[options.preset].workspace if options.preset else None
    if options.model and options.model.suffix == ".hmmviz":
        workspace = load_workspace(read_bytes(options.model))
    elif options.model:
        workspace = workspace_with(read_model(options.model), None)
    if not options.data:
        return workspace
    emission = workspace and workspace.model.emission
    obs = read_observations(
        options.data,
        options.column,
        symbols=emission.symbols if isinstance(emission, Categorical) else None,
        **{
            name: getattr(options, name)
            for name in ("time", "sequence", "state", "sheet", "by", "encoding")
        },
    )
    if workspace:
        workspace.model.emission.read(workspace.model.observe(obs))
        return with_observations(workspace, obs)
    return with_starter(Workspace(PRESETS["weather"].workspace.model, obs))


if __name__ == "__main__":
    main()
