import pytest
from browser import CHROMIUM, Browser
from drawings import PIPELINE, WIDE, trace
from sandbox import Sandbox


@pytest.fixture(scope="session")
def pipeline(tmp_path_factory):
    return trace(Sandbox(tmp_path_factory.mktemp("pipeline")), PIPELINE)


@pytest.fixture(scope="session")
def wide(tmp_path_factory):
    return trace(Sandbox(tmp_path_factory.mktemp("wide")), WIDE, 300)


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("the HTML report was not tried in a browser: no chromium on PATH")
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def browser(chromium):
    """Fails on any console error, and if anything but a report was loaded."""
    chromium.problems, chromium.requests = [], []
    yield chromium
    assert not chromium.problems
    loaded = {url.partition("?")[0] for url in chromium.requests if not url.startswith("data:")}
    assert [url.endswith("/report.html") for url in loaded] == [True]
