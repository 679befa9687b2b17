import re
import subprocess
import sys
import zipfile

import psutil
from hmmlearn import hmm
from playwright.sync_api import expect

import hmmviz as hv
from benchmarks.serving import ROOT, serving
from hmmviz import launch
from hmmviz.io import dump_workspace
from hmmviz.teaching.presets import DATA
from tests.support import preset
from tests.ui.support import AWKWARD, awkward_workspace


def test_uploads_reach_the_published_fits(visit):
    tab = visit("fit")
    tab.upload(DATA / "earthquakes.csv", "Use with a new model")
    tab.press("Number of states")
    for figures in (
        "−391.9189.785.8379788.5107",
        "−341.8787.693.7574707.1215",
        "−328.5275..679.0550708.4561",
    ):
        tab.shows(re.compile(figures))
    tab.press("Restarts")
    tab.upload(DATA / "nile.csv", "Use with a new model")
    tab.shows("−629.804")
    tab.shows("1 switch: at 1899")


def test_a_bad_file_leaves_the_workspace_alone(visit, tmp_path):
    (tmp_path / "model.json").write_text('{"start": ![x](y)')
    tab = visit()
    tab.press("Open…")
    tab.page.locator("input[type=file]").set_input_files(tmp_path / "model.json")
    expect(tab.page.locator(".refusal")).to_contain_text("Line 1")
    tab.shows("0.03564")


def test_refresh_back_restart_and_two_tabs_lose_nothing(visit, tmp_path):
    (tmp_path / "long.txt").write_text("walk shop " * 4000)
    with serving(tmp_path) as first:
        tab = visit(url=first.url)
        tab.type("π: Sunny", "0.9")
        tab.go("Posteriors")
        tab.page.go_back()
        tab.shows("How likely")
        tab.page.reload()
        expect(tab.field("π: Sunny")).to_have_value("0.9")
        other = visit(url=tab.page.url)
        other.type("π: Sunny", "0.2")
        tab.upload(tmp_path / "long.txt", "Use with the current model")
        address = tab.page.url
        tab.page.close()
    other.field("A: Sunny to Sunny").fill("0.55")  # while the server is away
    other.page.keyboard.press("Enter")
    other.shows("The server does not answer")
    expect(other.stage.locator("[data-slot=alpha]")).not_to_have_css("opacity", "1")
    with serving(tmp_path, port=first.port):
        tab = visit(url=address)
        expect(other.field("A: Sunny to Rainy")).to_have_value("0.45")
        expect(tab.field("π: Sunny")).to_have_value("0.9")
        expect(tab.page.locator(".panel")).to_contain_text("8,000 steps")
        expect(other.field("π: Sunny")).to_have_value("0.2")


def test_a_link_reopens_the_page_and_step(visit):
    tab = visit("train")
    tab.choose("Preset", "boxes_training")
    tab.field("Position").fill("4")
    tab.press("Export…")
    expect(tab.page.locator("code")).to_contain_text("link=")
    visit(url=tab.page.locator("code").inner_text()).shows("−12.8795")


def test_awkward_names_stay_text_in_the_app_and_its_offline_report(visit, tmp_path):
    (tmp_path / "awkward.hmmviz").write_bytes(dump_workspace(awkward_workspace()))
    tab = visit()
    tab.upload(tmp_path / "awkward.hmmviz", "Open this workspace")
    for name in AWKWARD[:6]:
        tab.shows(name, "[data-slot=alpha]")
    assert "&lt;s&gt;" in tab.download("Save alpha as svg", tmp_path).read_text("utf-8").replace(
        "&#60;", "&lt;"
    ).replace("&#62;", "&gt;")
    assert tab.download("Save alpha as png", tmp_path).read_bytes().startswith(b"\x89PNG")
    tab.press("Export…")
    page = visit(url=tab.download("Report as HTML", tmp_path).as_uri()).page
    page.context.set_offline(True)
    page.get_by_role("button", name="Forward", exact=True).click()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".formula")).to_contain_text("π(=1+1) b(<s> | =1+1)")
    page.get_by_role("button", name="Train", exact=True).click()
    page.keyboard.press("Space")
    expect(page.locator("output")).to_have_text(re.compile(r"Iteration \d$"))
    assert page.locator("s, img[src=x]").count() == 0


def test_explore_opens_a_fitted_estimator_of_each_family(visit, tmp_path, monkeypatch):
    monkeypatch.setenv("HMMVIZ_HOME", str(tmp_path))
    families = {
        "ice_cream": hmm.CategoricalHMM,
        "earthquakes": hmm.PoissonHMM,
        "nile": hmm.GaussianHMM,
    }
    try:
        for name, family in families.items():
            steps = preset(name)[1].sequences[0].astype(int)[:, None]
            estimator = family(2, random_state=0).fit(steps)
            tab = visit(url=hv.explore(estimator, steps, browser=False))
            tab.shows(f"log P(O) −{-estimator.score(steps):.4f}")
    finally:
        server, _ = launch._server()
        server.kill()
        server.wait()


def test_the_wheel_runs_from_any_folder_on_loopback_only(visit, tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    with serving(tmp_path / "home", cwd=tmp_path, PYTHONPATH=str(tmp_path / "site")) as server:
        process = psutil.Process(server.pid)
        listening = {c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"}
        visit("posteriors", server.url).shows("0.8788")
        assert listening == {"127.0.0.1"} and (tmp_path / "site/hmmviz/site/pages/fit.py").exists()
