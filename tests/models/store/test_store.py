import errno
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest
from hypothesis import example, given
from hypothesis.strategies import text

from stillvoice_models.base.errors import Cancelled, ModelError
from stillvoice_models.base.progress import Monitor
from stillvoice_models.checkpoints import files
from stillvoice_models.store import integrity, inventory, managing, names, opening, workspace
from tests.support.random_checkpoints import assert_holds, random_tensors, write_folder
from tests.support.stored_models import is_available


def installed():
    return [entry.name for entry in inventory.list_models() if entry.installed]


def was_prepared(name):
    seen = []
    opening.open_model(name, monitor=Monitor(seen.append))
    return bool(seen)


def python(code, *arguments):
    return subprocess.Popen(
        [sys.executable, "-c", code, *map(str, arguments)], stdout=subprocess.PIPE, text=True
    )


def test_a_folder_is_prepared_once_and_again_when_it_changes(models, toy):
    assert was_prepared(toy)
    (toy / "notes.txt").write_text("not part of the model")
    assert not was_prepared(toy) and not was_prepared(toy.name)
    before = opening.open_model(toy).fingerprint
    write_folder(toy, tensors=random_tensors(seed=1))
    os.utime(toy / "model.safetensors", (1, 1))
    assert_holds(opening.open_model(toy), random_tensors(seed=1))
    assert opening.open_model(toy).fingerprint != before
    assert installed() == [str(toy)]


def test_a_prepared_copy_outlives_its_source_until_removed(models, toy):
    opening.open_model(toy)
    shutil.rmtree(toy)
    assert opening.open_model(toy).name == "My Toy"
    managing.remove(str(toy))
    assert not is_available(toy)


def test_import_and_remove_leave_the_source_alone(models, toy):
    assert managing.import_model(toy) == managing.import_model(toy) == "my-toy"
    assert_holds(opening.open_model("My-Toy"), random_tensors())
    managing.remove("my-toy")
    assert installed() == [] and (toy / "model.safetensors").exists()
    for name in ("my-toy", "small", str(toy), "..", "."):
        with pytest.raises(ModelError, match=r"not installed|no model called"):
            managing.remove(name)


def test_import_never_replaces_another_model(models, toy, tmp_path):
    managing.import_model(toy, "mine")
    with pytest.raises(ModelError, match="already called mine"):
        managing.import_model(write_folder(tmp_path / "other", tensors=random_tensors(seed=1)), "mine")
    assert_holds(opening.open_model("mine"), random_tensors())


def test_a_fine_tune_takes_a_catalogue_name_only_when_told_to(models, tmp_path):
    folder = write_folder(tmp_path / "small")
    assert managing.import_model(folder) == "small-imported"
    assert not is_available("small") and is_available("./small")
    managing.import_model(folder, "small")
    assert opening.open_model("small").catalogue_name is None


@pytest.mark.parametrize("name", ["", "..", "../up", "a\\b", "C:x", "NUL", "com1.x", "end.", "a b", "x" * 61])
def test_unsafe_names_are_refused(models, toy, name):
    with pytest.raises(ModelError, match="can't name a model"):
        managing.import_model(toy, name)


@given(text(max_size=80))
@example("con")
@example("aux.x/nul")
@example("x.pt")
@example("openai/whisper-small")
def test_any_text_suggests_a_folder_that_windows_accepts(wish):
    reference = names.for_import(names.suggest(wish, None))
    folder = reference.folder_name
    assert PureWindowsPath(folder).name == folder and not set(folder) & set('<>:"/\\|?* \0')
    assert folder.split(".")[0] not in ("", "con", "aux", "nul") and not folder.endswith(".")
    assert reference.catalogue_name is None


@pytest.mark.parametrize("name", ["", " ", "a\0b", "x" * 5000, "\udcff", "~nobody-here/x"], ids=range(6))
def test_odd_names_get_a_sentence(models, name):
    assert not is_available(name)
    with pytest.raises(ModelError):
        opening.open_model(name)


@pytest.mark.parametrize("file", ["weights.bin", "tokenizer.json", "model.json"])
def test_damage_in_the_store_is_named_or_repaired(models, toy, file):
    managing.import_model(toy, "mine")
    opening.open_model(toy)
    for path in models.glob(f"*/{file}"):
        path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(ModelError, match=r"damaged|cut short"):
        opening.open_model("mine")
    assert was_prepared(toy)
    managing.import_model(toy, "mine")
    assert_holds(opening.open_model("mine"), random_tensors())


def overwrite(path, start, size, *, same_date=False):
    before = path.stat()
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"?" * size)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns + (0 if same_date else 10**10)))


@pytest.mark.parametrize("start", [1, 65, 400_000, 744_000])
def test_256_kb_of_damage_shows_wherever_it_is_and_whatever_the_date(tmp_path, start):
    (path := tmp_path / "weights.bin").write_bytes(bytes(10**6))
    checksum = files.checksum(path, Monitor())
    assert integrity.is_whole(path, checksum, Monitor())
    overwrite(path, start, 256_000, same_date=True)
    assert not integrity.is_whole(path, checksum, Monitor())


def test_overwritten_weights_are_prepared_again_or_refused(models, toy):
    managing.import_model(toy, "mine")
    opening.open_model(toy)
    for path in models.glob("*/weights.bin"):
        overwrite(path, 1000, 1)
    with pytest.raises(ModelError, match="damaged"):
        opening.open_model("mine")
    assert "Damaged" in next(entry.advice for entry in inventory.list_models() if entry.name == "mine")
    assert_holds(opening.open_model(toy), random_tensors())


def test_weights_that_have_not_changed_are_not_read_at_a_start(models, toy, monkeypatch):
    managing.import_model(toy, "mine")
    monkeypatch.setattr(files, "checksum", lambda *_: pytest.fail("The weights were hashed."))
    assert_holds(opening.open_model("mine"), random_tensors())


def test_a_model_from_a_newer_version_is_refused_kept_and_removable(models, toy):
    opening.open_model(toy)
    (manifest,) = models.glob("*/model.json")
    manifest.write_text(json.dumps({"format": "stillvoice-model", "version": 3}))
    with pytest.raises(ModelError, match="newer Stillvoice"):
        opening.open_model(toy)
    (name,) = installed()
    managing.remove(name)
    assert installed() == []


def test_a_full_disk_is_named_and_leaves_nothing(models, toy, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10))
        with pytest.raises(ModelError, match="too full"):
            managing.import_model(toy)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ModelError, match="disk is full"):
        managing.import_model(toy)
    assert installed() == []


def test_a_home_that_cannot_be_written_is_named(models, toy):
    models.parent.write_text("a file")
    with pytest.raises(ModelError, match="Can't read or store"):
        managing.import_model(toy)


def test_a_model_in_use_on_windows_stays_whole(models, toy, monkeypatch):
    def held(*_):
        raise PermissionError

    managing.import_model(toy, "mine")
    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(time, "sleep", lambda _: None)
    with pytest.raises(ModelError, match="in use"):
        managing.remove("mine")
    assert_holds(opening.open_model("mine"), random_tensors())


def test_cancelling_while_preparing_leaves_nothing(models, toy):
    cancel = threading.Event()
    with pytest.raises(Cancelled):
        opening.open_model(toy, monitor=Monitor(lambda progress: progress.done and cancel.set(), cancel))
    assert installed() == []


def test_waiting_for_another_preparer_can_be_cancelled(models, toy):
    cancel = threading.Event()
    with workspace.locked(names.resolve(toy), Monitor()):
        with pytest.raises(Cancelled):
            opening.open_model(toy, monitor=Monitor(lambda _: cancel.set(), cancel))
        with pytest.raises(ModelError, match="being downloaded or prepared"):
            managing.remove(toy)


def test_two_processes_prepare_a_model_once(models, toy):
    code = """if True:
        import sys, time
        from stillvoice_models.store import integrity, inventory, managing, opening
        from stillvoice_models.base import progress
        sizes = []
        watch = lambda step: (sizes.append(step.done), time.sleep(0.005))
        print(opening.open_model(sys.argv[1], monitor=progress.Monitor(watch)).fingerprint, any(sizes))
    """
    results = [process.communicate()[0].split() for process in [python(code, toy), python(code, toy)]]
    assert results[0][0] == results[1][0] == opening.open_model(toy).fingerprint
    assert sorted(result[1] for result in results) == ["False", "True"]


def test_what_a_killed_process_left_is_cleared(models, toy):
    code = """if True:
        import os, sys
        from stillvoice_models.store import inventory, managing, opening
        from stillvoice_models.base import progress
        opening.open_model(sys.argv[1], monitor=progress.Monitor(lambda step: step.done and os._exit(1)))
    """
    python(code, toy).communicate()
    assert list((models / ".staging").iterdir()) and installed() == []
    managing.import_model(write_folder(toy.with_name("other")))
    assert not list((models / ".staging").iterdir())


def test_opening_a_prepared_model_imports_nothing_heavy(models, toy):
    managing.import_model(toy, "mine")
    code = "import sys, stillvoice_models.store.opening as o; o.open_model('mine'); print(*sys.modules)"
    loaded = set(python(code).communicate()[0].split())
    assert "numpy" in loaded and not loaded & {"openvino", "huggingface_hub", "tokenizers", "ssl", "filelock"}
