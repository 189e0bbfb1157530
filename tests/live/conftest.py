import pytest

from stillvoice.static import StaticRecognizer
from stillvoice_models.profiles import cpu_profile
from stillvoice_models.store import open_model
from tests.live.sound_server import SoundServer
from tests.window.conftest import agree, open_window, window  # noqa: F401


@pytest.fixture(scope="session")
def recognizer(home_with_tiny):
    return StaticRecognizer(open_model("tiny"), cpu_profile())


@pytest.fixture
def sound():
    with SoundServer() as server:
        yield server
