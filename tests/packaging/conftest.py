import pytest

from tests.support.paths import ROOT


@pytest.fixture
def script(monkeypatch):
    """Imports one of the scripts in packaging/, which is not a package."""
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return __import__
