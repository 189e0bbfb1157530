"""Whatever is done to a file, importing it gives a model that opens or a ModelError."""

import json
import shutil
import zipfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice_models.base.errors import ModelError, Unusable
from stillvoice_models.checkpoints import torch_file
from stillvoice_models.store import managing, opening
from tests.support.paths import ROOT
from tests.support.random_checkpoints import openai_names, random_tensors, write_folder, write_pt
from tests.support.stored_models import is_available

DATA = ROOT / "tests/models/data"
EDITS = st.lists(
    st.tuples(st.randoms(use_true_random=True), st.binary(max_size=4), st.sampled_from([0, 1, 1, 4])),
    min_size=1,
    max_size=3,
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(-1, 9) | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


def edited(content, edits, span=None):
    """Overwrite a few bytes, within the first `span` bytes or the last `-span`."""
    content = bytearray(content)
    for random, new, removed in edits:
        place = random.randrange(min(len(content), abs(span or len(content))))
        place = len(content) - 1 - place if span and span < 0 else place
        content[place : place + (len(new) if removed == 1 else removed)] = new
    return bytes(content)


def with_value(document, random, value):
    if not isinstance(document, dict | list) or not document or random.random() < 0.1:
        return value
    key = random.choice(list(document) if isinstance(document, dict) else range(len(document)))
    document[key] = with_value(document[key], random, value)
    return document


@contextmanager
def replaced(path, content):
    original = path.read_bytes()
    path.write_bytes(content)
    try:
        yield
    finally:
        path.write_bytes(original)


def try_import(path):
    try:
        name = managing.import_model(path, "fuzzed")
    except ModelError as error:
        assert "\n" not in str(error) and not is_available("fuzzed")
    else:
        assert opening.open_model(name).alignment_heads
        managing.remove(name)


@pytest.fixture
def sources(models, toy, tmp_path):
    write_folder(toy, heads=[[1, 0]])
    write_folder(tmp_path / "sharded", shards=2)
    shutil.copy(toy / "tokenizer.json", tmp_path)
    write_pt(tmp_path / "toy.pt", openai_names(random_tensors()))
    managing.pack(toy, tmp_path / "pack.zip")
    with zipfile.ZipFile(tmp_path / "pack.zip") as archive:
        archive.extractall(tmp_path / "unzipped")
    return tmp_path


@pytest.mark.parametrize(
    ("file", "span"),
    [("My Toy/model.safetensors", 9000), ("toy.pt", -6000), ("pack.zip", 500), ("pack.zip", -250)],
)
@settings(max_examples=settings().max_examples // 3)
@given(edits=EDITS)
def test_damaged_bytes(sources, file, span, edits):
    with replaced(sources / file, edited((sources / file).read_bytes(), edits, span)):
        try_import(sources / Path(file).parts[0])


@pytest.mark.parametrize(
    "file",
    [
        "My Toy/config.json",
        "My Toy/generation_config.json",
        "My Toy/tokenizer.json",
        "sharded/model.safetensors.index.json",
        "unzipped/model.json",
    ],
)
@settings(max_examples=settings().max_examples // 3)
@given(random=st.randoms(use_true_random=True), value=VALUES)
def test_wrong_json_values(sources, file, random, value):
    document = with_value(json.loads((sources / file).read_bytes()), random, value)
    with replaced(sources / file, json.dumps(document).encode()):
        try_import((sources / file).parent)


@pytest.mark.filterwarnings("ignore:invalid escape sequence")
@settings(max_examples=settings().max_examples * 3)
@given(edits=EDITS)
def test_damaged_pickles(tmp_path, edits):
    """The older form has no checksum, so every edit reaches the unpickler."""
    (tmp_path / "x.pt").write_bytes(edited((DATA / "torch-legacy.dat").read_bytes(), edits))
    with suppress(Unusable):
        for tensor in torch_file.tensors_in(torch_file.load(tmp_path / "x.pt")).values():
            assert tensor.read().size < 1000
