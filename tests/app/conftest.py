import pytest

from tests.support.sound_server import SoundServer


@pytest.fixture
def sound():
    with SoundServer() as server:
        yield server
