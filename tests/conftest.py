import hashlib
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
from stillvoice_models.base import storage
from tests.support import cores
from tests.support.paths import ROOT

cores.take_own_share()
# Containers often set this, and then each child process compiles all of Stillvoice's source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# A background job ignores Ctrl-C, and so would the programs that these tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"
_COMPILED = {}


@pytest.fixture(scope="session")
def install_model(request):
    """`install_model(name)` puts a real model into the current home, and returns the name.

    It is downloaded and prepared once for all workers, and kept for later runs until models/ changes.
    Its large files are hard links, so a test must not write into them.
    """
    from stillvoice_models.store.opening import open_model

    sources = [ROOT / "constraints.txt", *sorted((ROOT / "models").rglob("*.py"))]
    version = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:12]
    kept = request.config.cache.mkdir("prepared-models")
    for outdated in set(kept.iterdir()) - {kept / version}:
        shutil.rmtree(outdated, ignore_errors=True)

    def prepare(name):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("STILLVOICE_HOME", str(kept / version / name))
            open_model(name)  # The store's own lock makes other workers wait.
        _copy_models(kept / version / name, storage.home())
        return name

    return prepare


@pytest.fixture(scope="session")
def tiny_source(request):
    """openai/whisper-tiny as published, in the Hugging Face cache, which `install_model` does not fill."""
    from huggingface_hub import snapshot_download

    from stillvoice_models.store import hub_cache

    with FileLock(request.config.cache.mkdir("published-models") / "filling.lock"):
        if not hub_cache.find_model("openai/whisper-tiny"):
            snapshot_download("openai/whisper-tiny", allow_patterns=["*.json", "*.txt", "model.safetensors"])
    return hub_cache.find_model("openai/whisper-tiny")


@pytest.fixture(scope="session")
def home_with_tiny(install_model, tmp_path_factory):
    """A home in which tiny is prepared. It is also the home of session-wide fixtures."""
    folder = tmp_path_factory.mktemp("Šimon 田中")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STILLVOICE_HOME", str(folder))
        stillvoice.Engine(install_model("tiny"), "cpu").load()
        yield folder


@pytest.fixture(autouse=True)
def home(home_with_tiny, tmp_path_factory, monkeypatch):
    """Each test gets a home of its own, with tiny in it."""
    folder = tmp_path_factory.mktemp("Šimon 田中")
    _copy_models(home_with_tiny, folder)
    monkeypatch.setenv("STILLVOICE_HOME", str(folder))
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def _copy_models(source_home, target_home):
    shutil.copytree(
        source_home / "models",
        target_home / "models",
        ignore=shutil.ignore_patterns(".locks"),
        copy_function=_link_if_large,
        dirs_exist_ok=True,
    )


def _link_if_large(source, target):
    Path(target).unlink(missing_ok=True)
    status = Path(source).stat()
    is_same_drive = status.st_dev == Path(target).parent.stat().st_dev
    (os.link if is_same_drive and status.st_size > 1 << 20 else shutil.copy2)(source, target)


@pytest.fixture
def shared_graphs(monkeypatch):
    """Compiles each graph once for a worker, in tests that make an engine for every command."""
    from stillvoice_models.runtime.compiler import Compiler

    def compile_once(compiler, graph, compile=Compiler.compile):
        key = repr((graph, compiler.profile))
        if key not in _COMPILED:
            _COMPILED[key] = compile(compiler, graph), graph  # The graph keeps its weights mapped.
        return _COMPILED[key][0]

    monkeypatch.setattr(Compiler, "compile", compile_once)


@pytest.fixture(scope="session")
def engine(home_with_tiny):
    with stillvoice.Engine("tiny", "cpu") as tiny:
        tiny.load()
        yield tiny


@pytest.fixture
def random_parakeet(home, tmp_path):
    """The name of a tiny random Parakeet, which is installed in this test's home."""
    from stillvoice_models.store import managing
    from tests.support.random_parakeet import write_parakeet

    return managing.import_model(write_parakeet(tmp_path / "random-parakeet"))


@pytest.fixture(scope="session")
def parakeet_model(install_model, tmp_path_factory):
    """The real weights, opened. Mark a test that uses them `thorough`."""
    from stillvoice_models.store.opening import open_model

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STILLVOICE_HOME", str(tmp_path_factory.mktemp("parakeet")))
        return open_model(install_model("parakeet"))


@pytest.fixture
def parakeet(install_model):
    return install_model("parakeet")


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
    from stillvoice_models.store import managing

    managing.import_model(speaker_model_files)
