import signal

import pytest

from browser import Browser, find_browser
from harness import Warplab

# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def warplab(tmp_path):
    return Warplab(tmp_path)


@pytest.fixture(scope="module")
def module_warplab(tmp_path_factory):
    """For a module's own fixtures, which run a program once for several tests."""
    return Warplab(tmp_path_factory.mktemp("module"))


@pytest.fixture(scope="session")
def running_browser(tmp_path_factory):
    if not (program := find_browser()):
        pytest.skip("pages are not tested: neither Chromium nor Google Chrome is installed")
    browser = Browser(program, tmp_path_factory.mktemp("browser"))
    yield browser
    browser.close()


@pytest.fixture
def browser(running_browser):
    """The test also fails if its page throws an exception or fetches anything."""
    yield running_browser
    assert running_browser.problems() == []
