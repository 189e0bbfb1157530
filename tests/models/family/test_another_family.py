"""The store serves a family of which it knows only what the registry tells it."""

import hashlib
import json
import sys
from dataclasses import dataclass, replace
from types import SimpleNamespace

import numpy as np
import pytest

from stillvoice_models import registry
from stillvoice_models.base.errors import ModelError
from stillvoice_models.checkpoints import files, folders
from stillvoice_models.family.abilities import Abilities
from stillvoice_models.family.checkpoint import Checkpoint, StoredTensor
from stillvoice_models.family.family import Family
from stillvoice_models.family.listing import Listing, PinnedFile
from stillvoice_models.store import catalogue, inventory, managing, opening
from tests.support.random_checkpoints import assert_holds, write_safetensors

TENSORS = {name: np.linspace(-1, 1, 16, dtype=np.float32).reshape(4, 4) for name in ("projection", "biases")}
WELSH = Abilities(("cy",), rank=1)


@dataclass(frozen=True)
class Square:
    side: int

    def sizes(self):
        return vars(self)

    def layout(self):
        return {name: StoredTensor((self.side, self.side), int8=name == "projection") for name in TENSORS}


class Squares(Family):
    model_type = title = "square"
    listings = {}  # noqa: RUF012

    def architecture(self, config):
        return Square(config["side"])

    def read_checkpoint(self, path):
        architecture = self.architecture(files.read_object(path / "config.json"))
        return Checkpoint(architecture, folders.read_tensors(path), (path / "tokenizer.json").read_bytes())

    def check_tokenizer(self, content, architecture):
        pass

    def read_manifest(self, fields):
        return Square(**fields["sizes"]), {}

    def abilities(self, architecture, details):
        return WELSH

    def open(self, model, architecture, details):
        return model


@pytest.fixture
def source(models, tmp_path, monkeypatch):
    monkeypatch.setitem(registry.FOLDERS, "square", "square")
    monkeypatch.setitem(sys.modules, "stillvoice_models.square.family", SimpleNamespace(FAMILY=Squares()))
    (folder := tmp_path / "square").mkdir()
    (folder / "config.json").write_text('{"model_type": "square", "side": 4}')
    (folder / "tokenizer.json").write_text("{}")
    weights = folder / "model.safetensors"
    write_safetensors(weights, {**TENSORS, "count": np.zeros(2, np.float32)})
    counter = b'"count": {"dtype": "I64", "shape": [1]'
    weights.write_bytes(weights.read_bytes().replace(b'"count": {"dtype": "F32", "shape": [2]', counter))
    assert counter in weights.read_bytes()
    return folder


def test_it_is_imported_packed_and_listed_with_the_precision_that_it_asks_for(source):
    managing.pack(managing.import_model(source), "pack.zip")
    managing.remove("square")
    model = opening.open_model(managing.import_model("pack.zip"))
    assert_holds(model, TENSORS)
    assert [model.weights.tensor(name).dtype for name in TENSORS] == [np.int8, np.float32]
    assert model.abilities == inventory.list_models()[-1].abilities == WELSH


def test_a_release_that_lacks_the_family_calls_it_newer_and_leaves_it_alone(source, toy, models, monkeypatch):
    ours, whispers = (models / managing.import_model(path) / "model.json" for path in (source, toy))
    stored = ours.read_bytes()
    assert json.loads(stored)["version"] > json.loads(whispers.read_bytes())["version"] == 1
    monkeypatch.delitem(registry.FOLDERS, "square")
    for attempt in (lambda: opening.open_model("square"), lambda: managing.import_model(toy, "square")):
        with pytest.raises(ModelError, match="newer Stillvoice"):
            attempt()
    assert ours.read_bytes() == stored


def test_a_listing_with_pinned_files_is_downloaded_at_their_revision(source, hub, monkeypatch):
    def pin(path):
        content = path.read_bytes()
        return PinnedFile(
            "some/square", "b" * 40, path.name, len(content), hashlib.sha256(content).hexdigest()
        )

    hub.folder = source
    listing = Listing(
        "listed", "some/square", 1, replace(WELSH, rank=9), "", pinned=(*map(pin, source.iterdir()),)
    )
    monkeypatch.setattr(Squares, "listings", {"listed": listing})
    monkeypatch.setattr(catalogue, "find", {"listed": listing, "some/square": listing}.get)
    model = opening.open_model("listed")
    assert_holds(model, TENSORS)
    assert model.abilities == listing.abilities
    assert {path.rpartition("/")[0] for path, _ in hub.requests} == {f"/some/square/resolve/{'b' * 40}"}
