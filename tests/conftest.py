import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

import stillvoice
from stillvoice_models.store import catalogue, hub_cache, managing, opening
from tests.support.random_parakeet import write_parakeet

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# A background job ignores Ctrl-C, and so would the programs that these tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def home_with_tiny(tmp_path_factory):
    """A home in which tiny is prepared. It is also the home of session-wide fixtures."""
    folder = tmp_path_factory.mktemp("Šimon 田中")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STILLVOICE_HOME", str(folder))
        stillvoice.Engine("tiny", "cpu").load()
        yield folder


@pytest.fixture(autouse=True)
def home(home_with_tiny, tmp_path_factory, monkeypatch):
    """Each test gets a home of its own, with tiny in it."""
    folder = tmp_path_factory.mktemp("Šimon 田中")
    shutil.copytree(home_with_tiny / "models", folder / "models", copy_function=_link_if_large)
    monkeypatch.setenv("STILLVOICE_HOME", str(folder))
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def _link_if_large(source, target):
    (os.link if Path(source).stat().st_size > 1 << 20 else shutil.copy2)(source, target)


@pytest.fixture(scope="session")
def engine(home_with_tiny):
    with stillvoice.Engine("tiny", "cpu") as tiny:
        tiny.load()
        yield tiny


@pytest.fixture
def random_parakeet(home, tmp_path):
    """The name of a tiny random Parakeet, which is installed in this test's home."""
    return managing.import_model(write_parakeet(tmp_path / "random-parakeet"))


@pytest.fixture(scope="session")
def parakeet_model(tmp_path_factory):
    """The real weights, prepared once for all test processes. Mark a test that uses them `thorough`."""
    from huggingface_hub import snapshot_download

    base, listing = tmp_path_factory.getbasetemp(), catalogue.CATALOGUE["parakeet"]
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with FileLock(shared / "parakeet.lock"), pytest.MonkeyPatch.context() as patch:
        if not hub_cache.find_model(listing.repository):
            wanted = [file.path for file in listing.pinned]
            snapshot_download(listing.repository, revision=listing.pinned[0].revision, allow_patterns=wanted)
        patch.setenv("STILLVOICE_HOME", str(shared / "parakeet"))
        return opening.open_model("parakeet", download=False)


@pytest.fixture
def parakeet(home, parakeet_model):
    """Installs the real weights in this test's home, and gives their name."""
    folder = parakeet_model.tokenizer_file.parent
    shutil.copytree(folder, home / "models" / folder.name, copy_function=_link_if_large)
    return folder.name


@pytest.fixture(scope="session")
def shared_speech():
    if not (SHARED / "speech").is_dir():
        pytest.skip("The evaluation speech is not beside this checkout.")
    return SHARED / "speech"


@pytest.fixture(scope="session")
def speaker_model_files(request):
    """A folder with the two speaker models, which the tool beside the checkout fills once."""
    tool = SHARED / "tools" / "speaker-models"
    if not tool.is_file():
        pytest.skip("The tool that brings the speaker models is not beside this checkout.")
    folder = request.config.cache.mkdir("speaker-models")
    with FileLock(folder / "filling.lock"):
        if subprocess.run([sys.executable, tool, folder], stdout=subprocess.DEVNULL).returncode:
            pytest.skip("The speaker models could not be fetched.")
    return folder


@pytest.fixture
def speaker_models(home, speaker_model_files):
    """Installs them in this test's home."""
    managing.import_model(speaker_model_files)
