import pytest

from tests.support.local_hub import LocalHub
from tests.support.random_checkpoints import write_folder


@pytest.fixture
def models(tmp_path, monkeypatch):
    """The folder of an empty store, with an empty Hugging Face cache and downloads switched off."""
    monkeypatch.setenv("STILLVOICE_HOME", str(tmp_path / "Šimon 田中"))
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    for name in ("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    yield tmp_path / "Šimon 田中" / "models"
    # Whatever a test did, nothing half made may be left behind.
    assert not list(tmp_path.glob("Šimon 田中/models/.staging/*"))


@pytest.fixture
def toy(tmp_path):
    return write_folder(tmp_path / "My Toy")


@pytest.fixture
def hub(models, toy, monkeypatch):
    with LocalHub(toy) as server:
        monkeypatch.delenv("HF_HUB_OFFLINE")
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
