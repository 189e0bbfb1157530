import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from hypothesis.strategies import floats

from stillvoice_models.base.errors import ModelError
from stillvoice_models.store import catalogue, inventory, managing, opening
from stillvoice_models.store.weights import quantise
from stillvoice_models.whisper.checkpoints import tokenizer
from stillvoice_models.whisper.family import FAMILY
from tests.support import random_checkpoints as make
from tests.support.exact_models import open_exact
from tests.support.random_checkpoints import TOY, assert_holds, random_tensors, write_folder

pytestmark = pytest.mark.usefixtures("models")
EMBEDDING = "decoder.embed_tokens.weight"


@given(arrays(np.float32, array_shapes(min_dims=2, max_dims=2), elements=floats(-1e6, 1e6, width=32)))
def test_quantising_is_symmetric_and_off_by_at_most_half_a_step(matrix):
    values, scale = quantise(matrix.copy())
    assert values.min() >= -127 and (scale > 0).all()
    assert (np.abs(values * scale - matrix) <= scale * 0.501).all()


def test_matrices_are_int8_and_everything_is_an_aligned_view(toy):
    weights = opening.open_model(toy).weights
    before = weights.tensor(EMBEDDING).copy()
    for name, shape in TOY.shapes().items():
        values, is_matrix = weights.tensor(name), len(shape) == 2 and "positions" not in name
        assert values.dtype == (np.int8 if is_matrix else np.float32)
        assert (weights.scale(name) is not None) == is_matrix
        assert values.ctypes.data % 64 == 0 and not values.flags.owndata
    weights.release()
    assert (weights.tensor(EMBEDDING) == before).all()


@pytest.mark.parametrize(
    ("kind", "shards", "tolerance"), [("F32", 3, 0), ("F16", 1, 1e-3), ("BF16", 2, 1e-2)]
)
def test_each_precision_and_sharding(tmp_path, kind, shards, tolerance):
    folder = write_folder(tmp_path / "m", kind=kind, shards=shards)
    assert_holds(opening.open_model(folder), random_tensors(), tolerance)
    assert_holds(open_exact(folder), random_tensors(), tolerance)


@pytest.mark.parametrize("rename", [make.openai_names, lambda all: {f"model.{n}": all[n] for n in all}])
def test_a_pt_file_in_either_naming_equals_the_folder(tmp_path, toy, rename):
    shutil.copy(toy / "tokenizer.json", tmp_path)
    path = make.write_pt(tmp_path / "toy.pt", rename(random_tensors()))
    assert opening.open_model(path).fingerprint == opening.open_model(toy).fingerprint


def test_a_folder_with_pytorch_weights_named_by_its_weights_file(toy):
    (toy / "model.safetensors").unlink()
    make.write_torch(toy / "pytorch_model.bin", random_tensors())
    assert_holds(opening.open_model(toy / "pytorch_model.bin"), random_tensors())


def test_real_tiny_as_a_half_precision_pt_is_recognised_and_borrows_a_tokenizer(tiny_source, tmp_path):
    source = FAMILY.read_checkpoint(tiny_source)
    tensors = {name: source.read(name).astype(np.float16) for name in source.architecture.shapes()}
    path = make.write_torch(tmp_path / "download.pt", make.openai_names(tensors))
    with pytest.raises(ModelError, match=r"without a tokenizer.*import tiny"):
        opening.open_model(path)
    assert managing.import_model(tiny_source) == "tiny"
    model = opening.open_model(path)
    assert model.catalogue_name == "tiny" and model.dimensions == source.architecture.dimensions
    assert model.alignment_heads == tuple(map(tuple, source.alignment_heads))


def test_a_v3_checkpoint_adapts_an_older_tokenizer(tiny_source, tmp_path, models):
    (models / "tiny").mkdir(parents=True)
    shutil.copy(tiny_source / "tokenizer.json", models / "tiny")
    architecture = make.resized(vocabulary=51866, mel_bins=128)
    model = opening.open_model(make.write_pt(tmp_path / "v3.pt", random_tensors(architecture)))
    added = json.loads(model.tokenizer_file.read_bytes())["added_tokens"]
    numbers = {token["content"]: token["id"] for token in added}
    assert [numbers[f"<|{name}|>"] for name in ("su", "yue", "translate", "0.00")] == [
        50357,
        50358,
        50359,
        50365,
    ]


def test_the_older_tokenizer_files_give_the_same_tokenizer(tiny_source, tmp_path):
    original = json.loads((tiny_source / "tokenizer.json").read_bytes())
    added = {token["content"]: token["id"] for token in original["added_tokens"]}
    (tmp_path / "vocab.json").write_text(json.dumps(original["model"]["vocab"]))
    (tmp_path / "added_tokens.json").write_text(json.dumps(added))
    (tmp_path / "merges.txt").write_text("\n".join(["#version: 0.2", *original["model"]["merges"]]), "utf-8")
    content = tokenizer.read_from(tmp_path)
    tokenizer.check(content, 51865)
    rebuilt = json.loads(content)
    assert all(rebuilt["model"][part] == original["model"][part] for part in ("vocab", "merges"))
    assert {token["content"]: token["id"] for token in rebuilt["added_tokens"]} == added


@pytest.mark.parametrize("heads", [None, [], [[1, 0], [9, 0]], [[0, -1]], [[True, 0]], "upper", [[1]]])
def test_missing_or_wrong_alignment_heads_become_the_upper_half(tmp_path, heads):
    assert opening.open_model(write_folder(tmp_path / "m", heads=heads)).alignment_heads == ((1, 0), (1, 1))


def test_stated_alignment_heads_are_kept(tmp_path):
    assert opening.open_model(write_folder(tmp_path / "m", heads=[[0, 1]])).alignment_heads == ((0, 1),)


def test_a_missing_position_table_is_computed(tiny_source, tmp_path):
    name = "encoder.embed_positions.weight"
    source = FAMILY.read_checkpoint(tiny_source)
    without = type(source)(
        source.architecture, {key: source.tensors[key] for key in source.tensors.keys() - {name}}
    )
    np.testing.assert_allclose(without.read(name), source.read(name), atol=1e-3)


def test_a_tied_output_layer_is_accepted_under_either_name_or_both(tmp_path):
    tensors = random_tensors()
    tensors["proj_out.weight"] = tensors[EMBEDDING]
    assert_holds(opening.open_model(write_folder(tmp_path / "both", tensors=tensors)), random_tensors())
    del tensors[EMBEDDING]
    assert_holds(opening.open_model(write_folder(tmp_path / "one", tensors=tensors)), random_tensors())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"proj_out.weight": random_tensors(seed=1)[EMBEDDING]}, "output layer"),
        ({"encoder.conv1.bias": np.full(8, np.nan, np.float32)}, "not numbers"),
        ({"encoder.conv1.bias": np.zeros(9, np.float32)}, "has the shape"),
        ({"encoder.conv1.bias": None}, "conv1.bias is missing"),
    ],
)
def test_wrong_tensors_are_refused(tmp_path, changes, message):
    tensors = {name: values for name, values in {**random_tensors(), **changes}.items() if values is not None}
    with pytest.raises(ModelError, match=message):
        managing.import_model(write_folder(tmp_path / "m", tensors=tensors))
    assert len(inventory.list_models()) == len(catalogue.CATALOGUE)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("config.json", b'{"model_type": "wav2vec2"}', "not a Whisper or Parakeet TDT model"),
        ("config.json", b'{"lang_ids": []}', "CTranslate2"),
        ("config.json", b'{"model_type": "whisper", "encoder_layers": 1000000000}', "from 1 to 128"),
        pytest.param("config.json", b"[" * 100_000, "damaged", id="deep"),
        ("model.safetensors", b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("model.safetensors", b"", "cut short"),
        ("tokenizer.json", b"{}", "tokenizer is damaged"),
    ],
)
def test_wrong_files_are_refused(toy, file, content, message):
    (toy / file).write_bytes(content)
    with pytest.raises(ModelError, match=message):
        opening.open_model(toy)


def test_a_shard_outside_the_folder_is_refused(tmp_path, toy):
    folder = write_folder(tmp_path / "m", shards=2)
    index = {"weight_map": {"x": f"../{toy.name}/model.safetensors"}}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    with pytest.raises(ModelError, match="outside its folder"):
        opening.open_model(folder)
