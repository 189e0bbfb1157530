import pytest

from tests.app.gui.conftest import agree, open_window, window  # noqa: F401
from tests.support.sound_server import SoundServer


@pytest.fixture
def sound():
    with SoundServer() as server:
        yield server
