"""The store only ever compares these files with their checksums, so most tests pin two small ones."""

import hashlib
import json
import shutil
import threading
import zipfile
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice_models.base.errors import Cancelled, ModelError
from stillvoice_models.base.progress import Monitor
from stillvoice_models.store import catalogue, hub_cache, inventory, managing, speaker_models
from tests.support.command_line import names_in, run
from tests.support.paths import FORMATS

SAMPLE = FORMATS / "speakers-1.json"


@pytest.fixture
def folder(models, tmp_path, monkeypatch):
    (folder := tmp_path / "from a friend").mkdir()
    pinned = []
    for file, content in zip(catalogue.SPEAKER_FILES, (b"turns" * 20_000, b"voices" * 30_000), strict=True):
        (folder / file.name).write_bytes(content)
        pinned.append(replace(file, size=len(content), sha256=hashlib.sha256(content).hexdigest()))
    monkeypatch.setattr(catalogue, "SPEAKER_FILES", tuple(pinned))
    return folder


@pytest.fixture
def hub(hub, folder):
    hub.folder = folder
    return hub


def opened(download=False):
    return speaker_models.open_speaker_models(download=download, monitor=Monitor())


def test_a_download_asks_for_the_pinned_files_once_and_without_a_token(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    assert speaker_models.entry().download_bytes == 280_000
    seen = []
    assert managing.download("Speakers", Monitor(seen.append)) == "speakers"
    assert opened(download=True).embedding.read_bytes().startswith(b"voices")
    assert [path for path, _ in hub.requests] == [
        f"/{file.repository}/resolve/{file.revision}/{file.path}" for file in catalogue.SPEAKER_FILES
    ]
    assert not any("Authorization" in headers for _, headers in hub.requests)
    assert max(progress.fraction or 0 for progress in seen) == 1
    assert "speakers" not in [entry.name for entry in inventory.list_models()]


def test_a_mirror_with_only_the_main_branch_serves_too(hub):
    hub.only_main = True
    assert opened(download=True).segmentation.is_file()


def test_a_cancelled_download_resumes(hub):
    hub.bytes_per_response, hub.stalls = 50_000, True
    cancel = threading.Event()
    with pytest.raises(Cancelled):
        managing.download("speakers", Monitor(lambda now: now.done >= 50_000 and cancel.set(), cancel))
    hub.bytes_per_response, hub.stalls = None, False
    managing.download("speakers")
    assert hub.weight_requests()[1]["Range"] == "bytes=50000-"


def test_a_corrupted_download_is_refused(hub):
    hub.corrupts = True
    with pytest.raises(ModelError, match="arrived damaged"):
        managing.download("speakers")
    assert not speaker_models.entry().installed


def test_when_they_cannot_be_fetched_the_error_says_how_to_bring_them(hub, monkeypatch):
    how = "models pack speakers.*voxceleb_resnet34.onnx.*models import"
    with pytest.raises(ModelError, match=f"models download speakers.*{how}"):
        opened()
    assert hub.requests == []
    hub.status = 403
    with pytest.raises(ModelError, match=how):
        opened(download=True)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(ModelError, match=how):
        opened(download=True)


def test_the_hub_cache_spares_the_download(folder):
    for file in catalogue.SPEAKER_FILES:
        cached = hub_cache.repository_folder(file.repository) / "snapshots" / "abc" / file.path
        cached.parent.mkdir(parents=True)
        shutil.copy(folder / file.name, cached)
    assert speaker_models.entry().download_bytes == 0
    assert opened().embedding.is_file()


def test_only_a_damaged_file_is_fetched_again(hub):
    embedding = opened(download=True).embedding
    embedding.write_bytes(embedding.read_bytes()[::-1])
    hub.requests.clear()
    assert opened(download=True).embedding.read_bytes().startswith(b"voices")
    assert len(hub.requests) == 1


def test_import_list_pack_and_remove(folder):
    assert "--speakers auto" in run("models", "import", folder).err
    assert "installed" in run("models", "list").out.partition("\nspeakers ")[2].splitlines()[0]
    assert json.loads(run("models", "list", "--json").out)["speakers"]["installed"]
    assert run("models", "pack", "speakers", "-o", "pack.zip").status == 0
    with zipfile.ZipFile("pack.zip") as pack:
        assert b"Creative Commons Attribution" in pack.read("LICENCES.txt")
    assert run("models", "remove", "speakers").status == 0
    assert "not installed" in run("models", "remove", "speakers").err
    assert managing.import_model("pack.zip") == "speakers"
    assert opened().segmentation.read_bytes().startswith(b"turns")


def test_files_are_found_as_a_browser_saved_them(folder):
    (folder / "model.onnx").rename(folder / "model (1).ONNX")
    managing.import_model(folder / "voxceleb_resnet34.onnx")
    assert "model.onnx" in names_in(opened().segmentation.parent)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "missing"), (b"turns", "cut short"), (b"other" * 20_000, "checksum")],
    ids=["missing", "short", "other"],
)
def test_a_wrong_file_is_named(folder, content, cause):
    (folder / "model.onnx").write_bytes(content) if content else (folder / "model.onnx").unlink()
    with pytest.raises(ModelError, match=rf"model\.onnx .*{cause}"):
        managing.import_model(folder)
    assert not speaker_models.entry().installed


def test_a_whisper_model_that_was_imported_under_the_name_keeps_it(folder, toy):
    managing.import_model(toy, "speakers")
    managing.import_model(folder)
    managing.remove("speakers")
    assert speaker_models.entry().installed and inventory.list_models()[-1].name != "speakers"


def test_what_a_newer_release_stored_is_left_alone(folder):
    managing.import_model(folder)
    manifest = opened().embedding.with_name("speakers.json")
    manifest.write_text('{"version": 2}')
    for attempt in (opened, lambda: managing.import_model(folder)):
        with pytest.raises(ModelError, match="newer Stillvoice"):
            attempt()
    assert manifest.read_text() == '{"version": 2}'


@pytest.mark.thorough
@given(place=st.integers(0, 2000), junk=st.binary(min_size=1, max_size=4))
def test_a_damaged_pack_is_refused_or_whole(folder, place, junk):
    if not (pack := folder / "pack.zip").exists():
        managing.import_model(folder)
        managing.pack("speakers", pack)
    content = bytearray(pack.read_bytes())
    content[-place - len(junk) : len(content) - place] = junk
    (damaged := folder / "damaged.zip").write_bytes(content)
    with suppress(ModelError):
        managing.import_model(damaged)
    assert opened().embedding.read_bytes() == b"voices" * 30_000


@pytest.mark.thorough
def test_the_first_format_still_opens(speaker_model_files, models):
    stored = shutil.copytree(speaker_model_files, models / ".speakers")
    shutil.copy(SAMPLE, stored / "speakers.json")
    assert opened().embedding.parent == stored
    managing.import_model(speaker_model_files)
    assert json.loads((stored / "speakers.json").read_bytes()) == json.loads(SAMPLE.read_bytes())
