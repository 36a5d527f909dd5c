import pytest

from harness import Warplab


@pytest.fixture
def warplab(tmp_path):
    return Warplab(tmp_path)


@pytest.fixture(scope="module")
def module_warplab(tmp_path_factory):
    """For a module's own fixtures, which run a program once for several tests."""
    return Warplab(tmp_path_factory.mktemp("module"))
