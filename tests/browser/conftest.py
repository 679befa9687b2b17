import pytest

from benchmarks.serving import SCREEN, chromium, serving
from tests.browser.support import Tab


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="package")
def server(home):
    with serving(home) as started:
        yield started


@pytest.fixture
def visit(browser, server, home):
    """Opens tabs. Afterwards, none may have failed or have asked another host for anything."""
    context, faults = browser.new_context(viewport=SCREEN), []
    context.set_default_timeout(30_000)
    context.on("weberror", lambda error: faults.append(error.error))
    local = ("http://127.0.0.1:", "data:", "blob:", "file:")
    context.on("request", lambda r: r.url.startswith(local) or faults.append(r.url))
    log = home / "server.log"
    logged = len(log.read_text())
    yield lambda path="", url=server.url: Tab(context.new_page(), url + path)
    context.close()
    assert not faults
    assert "Traceback" not in (written := log.read_text()[logged:]), written
