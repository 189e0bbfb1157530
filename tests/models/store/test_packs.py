import json
import threading
import zipfile

import numpy as np
import pytest

from stillvoice_models.base.errors import Cancelled, ModelError
from stillvoice_models.base.progress import Monitor
from stillvoice_models.store import managing, opening, packs
from tests.support.paths import FORMATS
from tests.support.random_checkpoints import TOY, assert_holds, random_tensors
from tests.support.stored_models import is_available

SAMPLE = FORMATS / "model-pack-1.zip"


@pytest.fixture
def pack(models, toy, tmp_path):
    managing.pack(toy, tmp_path / "stick.zip")
    managing.remove(toy)
    return tmp_path / "stick.zip"


def members(pack):
    with zipfile.ZipFile(pack) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(pack, changes):
    content = {**members(pack), **changes}
    with zipfile.ZipFile(pack, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in content:
            if content[name] is not None:
                archive.writestr(name, content[name])


def change_manifest(pack, **fields):
    rewrite(pack, {"model.json": json.dumps({**json.loads(members(pack)["model.json"]), **fields})})


def test_a_pack_carries_a_model_but_not_its_path(pack, tmp_path):
    assert tmp_path.name.encode() not in members(pack)["model.json"]
    assert managing.import_model(pack) == "my-toy"
    assert_holds(opening.open_model("my-toy"), random_tensors())
    assert opening.open_model(pack).fingerprint == opening.open_model("my-toy").fingerprint


def test_an_unzipped_pack_imports_too(pack, tmp_path):
    with zipfile.ZipFile(pack) as archive:
        archive.extractall(tmp_path / "unzipped")
    assert_holds(opening.open_model(managing.import_model(tmp_path / "unzipped")), random_tensors())


@pytest.mark.parametrize(("name", "known"), [("medium", "medium"), ("someone/Toy", None)])
def test_a_downloaded_model_keeps_its_name(hub, tmp_path, name, known):
    managing.pack(name, tmp_path / "any.zip")
    managing.remove(name)
    assert managing.import_model(tmp_path / "any.zip") == name
    assert opening.open_model(name, download=False).catalogue_name == known


def test_the_first_format_still_opens(models):
    """Each tensor of the sample is filled with its place in the file, so a change of layout shows."""
    model = opening.open_model(managing.import_model(SAMPLE))
    assert (model.name, model.dimensions, model.alignment_heads) == ("sample", TOY.dimensions, ((1, 0),))
    shapes = enumerate(TOY.shapes().items(), 1)
    assert_holds(model, {name: np.full(shape, place, np.float32) for place, (name, shape) in shapes})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"../outside.txt": b"x"}, "leaves its folder"),
        ({"..\\outside.txt": b"x"}, "leaves its folder"),
        ({"C:outside.txt": b"x"}, "leaves its folder"),
        ({"weights.bin": bytes(3_000_000)}, "larger than it should be"),
        ({"weights.bin": bytes(10)}, "checksum"),
        ({"weights.bin": None}, "damaged"),
        ({"tokenizer.json": b"{}"}, "checksum"),
        ({"model.json": b"{}"}, "not written by Stillvoice"),
        ({"model.json": None}, "neither a model pack"),
    ],
)
def test_bad_packs_are_refused(pack, tmp_path, changes, message):
    rewrite(pack, changes)
    with pytest.raises(ModelError, match=message):
        managing.import_model(pack)
    assert not list(tmp_path.rglob("outside.txt")) and not is_available("my-toy")


def test_a_pack_cut_short_or_past_the_limit_is_refused(pack, monkeypatch):
    monkeypatch.setattr(packs, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(ModelError, match="more than the limit"):
        managing.import_model(pack)
    pack.write_bytes(pack.read_bytes()[:-100])
    with pytest.raises(ModelError, match="cut short"):
        managing.import_model(pack)


def test_a_name_in_a_pack_cannot_leave_the_store(pack, models):
    change_manifest(pack, name="../../outside")
    assert managing.import_model(pack) == "outside" and (models / "outside").is_dir()


@pytest.mark.parametrize("fields", [{"version": 3}, {"version": 2, "model_type": "not invented yet"}])
def test_a_newer_pack_is_refused(pack, fields):
    change_manifest(pack, **fields)
    with pytest.raises(ModelError, match="newer Stillvoice"):
        managing.import_model(pack)


def test_a_failed_pack_keeps_the_file_that_was_there(pack, models, tmp_path):
    name, before, cancel = managing.import_model(pack), pack.read_bytes(), threading.Event()
    cancel.set()
    with pytest.raises(Cancelled):
        managing.pack(name, pack, Monitor(cancel=cancel))
    weights = models / name / "weights.bin"
    weights.write_bytes(b"rot" + weights.read_bytes()[3:])
    with pytest.raises(ModelError, match="checksum"):
        managing.pack(name, pack)
    with pytest.raises(ModelError, match="folder that exists"):
        managing.pack(name, tmp_path / "missing" / "x.zip")
    assert pack.read_bytes() == before and not list(tmp_path.glob(".*partial"))
