"""The app in Chromium, against a stock Streamlit app on the same machine."""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from playwright.sync_api import Browser, Page

import hmmviz as hv
from benchmarks.serving import HMMVIZ, ROOT, SCREEN, Server, chromium, serving, settle
from benchmarks.timing import REST, marked, print_table, ratio
from hmmviz.io import Store
from hmmviz.learning.starts import perturbed
from hmmviz.model.edits import resized
from hmmviz.model.workspace import PAGES, Workspace
from hmmviz.teaching.presets import PRESETS

STOCK = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true")
STOCK += ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false", "--server.port")
STOCK_FOLDER = ROOT / "benchmarks" / "stock"
WATCH = (ROOT / "benchmarks" / "repaint.js").read_text()
PLOTS, CELL = ":is(.plot, .stPlotlyChart)", '[data-cell="transition:0:0"]'
# The pages that redraw on an edit, with how many of their figures every edit must change.
FIGURES = {"trellis": 2, "posteriors": 2, "train": 1, "why_em_works": 1, "check": 1}
PLAYED = ("trellis", "train", "why_em_works")
ROUNDS, EDITS, WARM_UP = 5, 13, 6
WAVE = """async (cell) => {
    const middle = document.querySelector(cell).getBoundingClientRect().x;
    for (const until = performance.now() + 3000; performance.now() < until; ) {
        const clientX = middle - 20 + Math.abs(((performance.now() / 5) % 240) - 120);
        dispatchEvent(new PointerEvent('pointermove', { clientX }));
        await new Promise(requestAnimationFrame);
    }
}"""
COUNT_PAINTS = """() => {
    window.paints = [];
    addEventListener('hmmviz-painted', () => requestAnimationFrame((at) => paints.push(at)));
}"""


def repaint(
    page: Page, trigger: Callable[[], object], selector: str = PLOTS, count: int = 1
) -> tuple[float, int]:
    """Milliseconds from the trigger to the picture, and the blank frames on the way."""
    page.evaluate(WATCH, [selector, count])
    trigger()
    milliseconds, blank = page.evaluate("repaint")
    return milliseconds, blank


def summary(results: list[tuple[float, int]]) -> tuple[float, int]:
    return median(time for time, _ in results[WARM_UP:]), sum(
        blank for _, blank in results[WARM_UP:]
    )


def stock_edits(page: Page) -> tuple[float, int]:
    page.wait_for_function(f"document.querySelectorAll('{PLOTS} .hm').length == 2")
    results = []
    for k in range(EDITS):
        page.locator("[data-testid=stDataFrame]").click(position={"x": 60, "y": 52})
        page.wait_for_timeout(150)
        page.keyboard.press("0")
        page.locator("#portal input").fill(f"0.{21 + 3 * k}")
        results.append(repaint(page, lambda: page.keyboard.press("Enter"), count=3))
        page.wait_for_timeout(300)
    return summary(results)


def our_edits(
    page: Page, selector: str = PLOTS, count: int = 1, rest: float = 0.1
) -> tuple[float, int]:
    results = []
    for k in range(EDITS):
        page.locator(CELL).fill(f"0.{21 + 3 * k}")
        results.append(repaint(page, lambda: page.keyboard.press("Enter"), selector, count))
        settle(page)
        page.wait_for_timeout(1000 * (rest if k >= WARM_UP - 1 else 0.1))
    return summary(results)


class Bench:
    def __init__(self, browser: Browser, server: Server, home: Path) -> None:
        self.page = browser.new_context(viewport=SCREEN).new_page()
        self.server, self.store = server, Store(home)

    def open(self, workspace: Workspace, page: str = "trellis") -> Page:
        self.store.save(id := self.store.new_id(), workspace)
        self.page.goto(f"{self.server.url}{page.removeprefix('trellis')}?w={id}")
        settle(self.page)
        return self.page


def sampled(states: int, steps: int) -> Workspace:
    model = perturbed(resized(PRESETS["weather"].workspace.model, "ABCD"[:states]), seed=0)
    return Workspace(model, hv.sample(model, steps, seed=0).observations)


def edits(bench: Bench, baseline: Page) -> Iterator[list[object]]:
    """The median of several rounds, in which all take turns, as the machine's speed drifts."""
    names = tuple(FIGURES)
    rounds = [
        [
            stock_edits(baseline),
            *(our_edits(bench.open(sampled(3, 10), name), count=FIGURES[name]) for name in names),
        ]
        for _ in range(ROUNDS)
    ]
    stock = median(results[0][0] for results in rounds)
    for name, results in zip(("", *names), zip(*rounds, strict=True), strict=True):
        times, blank = [time for time, _ in results], sum(blank for _, blank in results)
        sooner = ratio(stock / median(times), 4 if name in names[:2] else 2) if name else "1×"
        spread = f"{median(times):.0f} ({min(times):.0f}–{max(times):.0f})"
        yield [PAGES.get(name, "Stock baseline"), spread, sooner, blank]


def lengths(bench: Bench) -> Iterator[list[object]]:
    cases = sampled(4, 10), sampled(4, 10**6)
    for pace, rest, count in (("", 0.1, 3), (", each edit after a rest", REST, 1)):
        for name in ("trellis", "posteriors"):
            rounds = [
                [our_edits(bench.open(case, name), rest=rest)[0] for case in cases]
                for _ in range(count)
            ]
            short, long = map(median, zip(*rounds, strict=True))
            figure = marked(f"{long / short:.1f}×", long <= 4 * short)
            yield [PAGES[name] + pace, f"{short:.0f}", f"{long:.0f}", figure]


def rate(page: Page, act: Callable[[Page], None]) -> float:
    page.evaluate(COUNT_PAINTS)
    act(page)
    frames = sorted(set(page.evaluate("paints")))
    settle(page)
    return float(1000 * (len(frames) - 1) / (frames[-1] - frames[0]))


def drag(page: Page) -> None:
    """The moves are made in the page, as the driver's own would compete for the two cores."""
    page.locator(CELL).hover()
    page.mouse.down()
    page.evaluate(WAVE, CELL)
    page.mouse.up()


def play(page: Page) -> None:
    page.get_by_label("Speed").select_option("64")
    page.get_by_label("Play", exact=True).click()
    page.get_by_label("Play", exact=True).wait_for()


def responses(bench: Bench) -> Iterator[list[object]]:
    def timed(page: Page, triggers: list[Callable[[], object]], selector: str) -> str:
        results = []
        for k in range(WARM_UP + 7):
            results.append(repaint(page, triggers[k % len(triggers)], selector))
            settle(page)
        return f"{summary(results)[0]:.0f} ms"

    boxes, coins = PRESETS["boxes_training"].workspace, PRESETS["three_coins"].workspace
    page = bench.open(boxes)
    nodes = [
        lambda k=k: page.locator("[data-slot=alpha] .point").nth(k).click(force=True)
        for k in (4, 8)
    ]
    yield ["Click a node to its arithmetic", timed(page, nodes, ".formula")]
    page = bench.open(boxes.viewing(stepping="cell"))
    yield [
        "Step to the next cell",
        timed(page, [lambda: page.keyboard.press("ArrowRight")], ".formula"),
    ]
    for picture, name in (("climb", "the bounds"), ("landscape", "the 100×100 landscape")):
        page = bench.open(coins.viewing(em_picture=picture), "why_em_works")
        yield [f"Edit to {name}, three coins", f"{our_edits(page, '.stage .stats')[0]:.0f} ms"]


def rates(bench: Bench) -> Iterator[list[object]]:
    """The median of three rounds, in which all take turns."""
    works = [("Drag a value on", name, drag, "weather", 15) for name in FIGURES]
    works += [("Play", name, play, "ice_cream", 30) for name in PLAYED]

    def measured(name: str, act: Callable[[Page], None], preset: str) -> float:
        workspace = PRESETS[preset].workspace
        stepped = workspace.viewing(stepping="cell") if act is play else workspace
        return rate(bench.open(stepped, name), act)

    rounds = [
        [
            [measured(name, act, p) for p in (small, "boxes_training", "casino")]
            for _, name, act, small, _ in works
        ]
        for _ in range(3)
    ]
    for (verb, name, *_, must), figures in zip(works, np.median(rounds, 0).round(), strict=True):
        yield [f"{verb} {PAGES[name]}", *(marked(f"{each:.0f}", each >= must) for each in figures)]


def memory(bench: Bench) -> list[object]:
    """A long sequence comes first, so that loading the compiled kernels is not taken for a leak."""
    bench.open(sampled(3, 10_000))
    page, process, sizes = bench.open(sampled(3, 10)), psutil.Process(bench.server.pid), []
    page.locator(CELL).focus()
    for k in range(1101):
        page.locator(CELL).fill(f"0.{100 + k % 800}")
        repaint(page, lambda: page.keyboard.press("Enter"))
        if k in (100, 1100):
            sizes.append(process.memory_info().rss / 2**20)
    return ["Server memory over 1,000 edits", f"{sizes[0]:.0f} to {sizes[1]:.0f} MB"]


def reloads(bench: Bench) -> list[object]:
    page, process = bench.open(sampled(4, 10**6)), psutil.Process(bench.server.pid)
    before = process.memory_info().rss / 2**20
    for _ in range(10):
        page.reload()
        settle(page)
    after = process.memory_info().rss / 2**20
    return ["The same over 10 reloads of 10⁶ steps", f"{before:.0f} to {after:.0f} MB"]


def launch(browser: Browser, home: Path, stock: bool) -> float:
    """Seconds from the command to the first picture, with an empty browser cache and no kernels."""
    page = browser.new_context(viewport=SCREEN).new_page()
    command, folder = (STOCK, STOCK_FOLDER) if stock else (HMMVIZ, ROOT)
    began = time.perf_counter()
    with serving(home, command, cwd=folder, HMMVIZ_CACHE=tempfile.mkdtemp(dir=home)) as server:
        page.goto(server.url)
        page.wait_for_function(f"document.querySelector('{PLOTS} .trace')")
        seconds = time.perf_counter() - began
    page.context.close()
    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        home = Path(folder)
        times = [[launch(browser, home, stock) for stock in (True, False)] for _ in range(5)]
        theirs, ours = (median(column) for column in zip(*times, strict=True))
        print_table(
            "Launch to first picture",
            ["stock", "hmmviz", "ratio"],
            [[f"{theirs:.1f} s", f"{ours:.1f} s", f"{ours / theirs:.2f}×"]],
        )
        with serving(home, STOCK, cwd=STOCK_FOLDER) as stock, serving(home) as server:
            bench, baseline = Bench(browser, server, home), browser.new_page(viewport=SCREEN)
            baseline.goto(stock.url)
            headings = ["", "ms (range of rounds)", "sooner than stock", "blank frames"]
            print_table("Edit to repaint, 3 states and 10 steps", headings, edits(bench, baseline))
            baseline.close()
            print_table(
                "Edit to repaint by length, 4 states",
                ["", "T = 10, ms", "T = 10⁶, ms", "ratio"],
                lengths(bench),
            )
            print_table("At textbook sizes", ["", "measured"], responses(bench))
            sizes = ["2 states", "3 states, 20 steps", "2 states, 300 steps"]
            print_table("Repaints a second", ["", *sizes], rates(bench))
            print_table("Memory", ["", "measured"], [memory(bench), reloads(bench)])


if __name__ == "__main__":
    main()
