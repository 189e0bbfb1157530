"""The model that tells the language for Parakeet comes with it: from the hub, and in its pack."""

import json
import zipfile

import pytest

from stillvoice_models.base.errors import Cancelled, ModelError
from stillvoice_models.base.progress import Monitor
from stillvoice_models.store import inventory, managing, opening
from stillvoice_models.store.catalogue import CATALOGUE, DETECTOR
from tests.support.command_line import run
from tests.support.paths import FORMATS
from tests.support.random_parakeet import write_parakeet

BIRD = "someone/bird"


@pytest.fixture
def bird(hub, tmp_path):
    """A Parakeet on the hub, whose other names all give a toy Whisper."""
    hub.folders[BIRD] = write_parakeet(tmp_path / "bird")
    return hub.folders[BIRD]


def installed():
    return {entry.name for entry in inventory.list_models() if entry.installed}


def remove_all():
    for name in installed():
        managing.remove(name)


@pytest.mark.parametrize("get", [managing.download, opening.open_model], ids=["asked for", "on first use"])
def test_a_download_brings_the_detector_unless_another_is_installed(bird, get):
    get(BIRD)
    assert installed() == {BIRD, DETECTOR}
    remove_all()
    managing.download("medium")
    get(BIRD)
    assert installed() == {BIRD, "medium"}


def test_a_detector_that_was_removed_comes_back_only_when_asked_for(bird, hub):
    managing.download(BIRD)
    assert f"models download {DETECTOR}" in run("models", "remove", DETECTOR).err
    hub.requests.clear()
    for name in (BIRD, bird, managing.import_model(bird)):
        opening.open_model(name)
    assert not hub.requests
    assert run("models", "download", "auto").status == 0 and DETECTOR in installed()


def test_a_first_use_that_is_cancelled_between_the_two_gets_the_detector_next_time(bird):
    def cancel_the_second(progress):
        if BIRD in installed() and progress.phase == "preparing":
            monitor.cancel.set()

    with pytest.raises(Cancelled):
        opening.open_model(BIRD, monitor=(monitor := Monitor(cancel_the_second)))
    opening.open_model(BIRD, download=False)
    assert installed() == {BIRD}
    opening.open_model(BIRD)
    assert installed() == {BIRD, DETECTOR}


def test_a_detector_that_cannot_be_had_fails_a_download_but_not_a_job(bird, toy):
    (toy / "config.json").write_text("{")
    reports = []
    assert opening.open_model(BIRD, monitor=Monitor(reports.append)).name == BIRD
    assert "can't tell the language yet" in reports[-1].note
    with pytest.raises(ModelError, match=f"{BIRD} is ready, but"):
        managing.download(BIRD)


def test_the_size_to_download_includes_a_detector_that_is_missing(hub):
    def size():
        return next(entry.download_bytes for entry in inventory.list_models() if entry.name == "parakeet")

    assert size() == CATALOGUE["parakeet"].download_bytes + CATALOGUE[DETECTOR].download_bytes
    managing.download("medium")
    assert size() == CATALOGUE["parakeet"].download_bytes


@pytest.mark.parametrize("way", ["import", "import unzipped", "use by its path"])
def test_a_pack_brings_the_detector_to_a_computer_that_is_offline(bird, monkeypatch, tmp_path, way):
    assert f"with {DETECTOR} to tell" in run("models", "pack", managing.import_model(bird), "-o", "a.zip").err
    remove_all()
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with zipfile.ZipFile("a.zip") as pack:
        pack.extractall("unzipped")
    get = opening.open_model if way == "use by its path" else managing.import_model
    get(tmp_path / ("unzipped" if way == "import unzipped" else "a.zip"))
    assert inventory.detectors(inventory.list_models()) == [DETECTOR]


def test_a_pack_takes_an_installed_detector_but_never_one_of_the_users_own(bird, hub, monkeypatch):
    managing.download("medium")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert managing.pack(bird, "a.zip") == "medium"
    managing.remove("medium")
    managing.import_model(hub.folder, DETECTOR)
    assert "no language detector" in run("models", "pack", bird, "-o", "b.zip").err
    with zipfile.ZipFile("b.zip") as pack:
        assert not any("/" in name for name in pack.namelist())


def test_the_stored_sample_installs_its_detector_only_where_there_is_none(hub):
    name = managing.import_model(FORMATS / "model-pack-2-detector.zip")
    assert installed() == {name, "tiny"} and opening.open_model("tiny", download=False)
    remove_all()
    managing.download("medium")
    managing.import_model(FORMATS / "model-pack-2-detector.zip")
    assert installed() == {name, "medium"}


def test_a_damaged_detector_in_a_pack_is_reported_and_not_installed(models):
    with zipfile.ZipFile(FORMATS / "model-pack-2-detector.zip") as pack:
        pack.extractall("unzipped")
    with open("unzipped/detector/weights.bin", "r+b") as weights:  # noqa: PTH123
        weights.write(b"damage")
    assert "checksum" in run("models", "import", "unzipped").errors[0]
    assert "tiny" not in installed()


def test_the_list_and_each_change_say_what_auto_uses(bird):
    def auto():
        return json.loads(run("models", "list", "--json").out)["auto"]

    printed = run("models", "list").out
    assert "gets small" in printed and "models download parakeet" in printed
    assert (auto()["model"], auto()["detector"]) == ("small", None)
    assert f"uses {BIRD}, which knows 25 languages; {DETECTOR} tells" in run("models", "download", BIRD).err
    assert (auto()["model"], len(auto()["languages"]), auto()["detector"]) == (BIRD, 25, DETECTOR)
    assert "models download small" in run("models", "remove", BIRD).err


def test_auto_is_no_model_of_its_own(models, toy):
    for arguments in (["pack", "auto", "-o", "a.zip"], ["graphs", "auto", "-o", "a"], ["remove", "AUTO"]):
        assert "is a choice among models" in run("models", *arguments).errors[0]
    assert "another name" in run("models", "import", toy, "--name", "Auto").errors[0]
    assert managing.import_model(toy.rename("auto")) == "auto-imported"
