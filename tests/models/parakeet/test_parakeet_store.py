"""Importing, packing and downloading Parakeet."""

import copy
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice_models.base.errors import ModelError, Unusable
from stillvoice_models.parakeet.config import architecture_of
from stillvoice_models.parakeet.listings import LISTINGS
from stillvoice_models.parakeet.tokenizer import read_pieces
from stillvoice_models.store import hub_cache, inventory, managing, opening
from tests.support.paths import FORMATS
from tests.support.random_checkpoints import assert_holds
from tests.support.random_parakeet import CONFIG, PIECES, parakeet_tensors, write_parakeet

LISTING = LISTINGS["parakeet"]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=4,
)


def changed(name, value):
    config = copy.deepcopy(CONFIG)
    (config if name in config else config["encoder_config"])[name] = value
    return config


def test_a_pack_carries_the_model_and_its_credit(models, tmp_path):
    name = managing.import_model(write_parakeet(tmp_path / "My Bird", kind="F16"))
    before = opening.open_model(name).fingerprint
    managing.pack(name, "pack.zip")
    managing.remove(name)
    model = opening.open_model(managing.import_model("pack.zip"))
    assert (model.name, model.fingerprint, model.catalogue_name) == ("my-bird", before, None)
    with zipfile.ZipFile("pack.zip") as pack:
        credit = pack.read("LICENCES.txt").decode()
    assert all(part in credit for part in ("NVIDIA", "creativecommons.org/licenses/by/4.0", "converted"))
    assert (models / name / "LICENCES.txt").read_bytes().decode() == credit


def test_the_stored_sample_opens_whole(models):
    model = opening.open_model(managing.import_model(FORMATS / "model-pack-2.zip"))
    tensors = parakeet_tensors()
    kept = (
        "encoder.subsampling.layers.0.weight",
        "encoder.layers.1.self_attn.k_proj.weight",
        "joint.head.bias",
    )
    assert_holds(model, {name: tensors[name] for name in kept})


def test_an_import_has_the_languages_of_its_tokenizer(models, tmp_path):
    english = [piece.replace("<|de|>", "<pad>") for piece in PIECES]
    managing.import_model(write_parakeet(tmp_path / "a", pieces=english))
    managing.import_model(write_parakeet(tmp_path / "b"))
    first, second = (entry.abilities for entry in inventory.list_models()[-2:])
    assert first.english_only and len(set(second.languages)) == 25
    assert not (second.translates or second.takes_prompts or second.aligns or second.detects_language)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"config": changed("attention_bias", True)}, "attention_bias differs"),
        ({"config": changed("durations", [0, 2, 4, 6, 8])}, "durations differs"),
        ({"config": changed("num_hidden_layers", 3)}, "encoder.layers.2.* is missing"),
        ({"config": changed("intermediate_size", 32)}, "has the shape"),
        ({"config": changed("hidden_size", 10**9)}, "width must be"),
        ({"config": changed("model_type", "parakeet_ctc")}, "not a Whisper or Parakeet TDT model"),
        ({"pieces": PIECES[:-1]}, "another vocabulary"),
        (
            {"tensors": parakeet_tensors() | {"encoder.layers.1.conv.norm.running_var": -np.ones(16)}},
            "not numbers",
        ),
    ],
)
def test_a_folder_that_does_not_fit_is_refused_with_the_cause(models, tmp_path, arguments, cause):
    with pytest.raises(ModelError, match=cause):
        managing.import_model(write_parakeet(tmp_path / "bird", **arguments))
    assert not (models / "bird").exists()


@settings(max_examples=60)
@given(st.sampled_from([*CONFIG, *CONFIG["encoder_config"]]), JSON)
def test_any_config_is_read_or_refused(name, value):
    try:
        assert architecture_of(changed(name, value)).layout()
    except Unusable as error:
        assert str(error)


@settings(max_examples=40)
@given(JSON, JSON)
def test_a_tokenizer_of_any_other_content_is_refused(vocabulary, added):
    with pytest.raises(Unusable):
        read_pieces(json.dumps({"model": {"vocab": vocabulary}, "added_tokens": added}).encode(), 50)


def test_a_download_takes_only_the_pinned_files(hub, models, tmp_path):
    hub.folder = write_parakeet(tmp_path / "other weights")
    with pytest.raises(ModelError):
        managing.download("parakeet")
    assert LISTING.pinned[0].revision in hub.requests[0][0]
    assert not (models / "parakeet").exists()


def test_another_revision_in_the_hub_cache_does_not_pass_for_the_listed_one(models):
    write_parakeet(hub_cache.repository_folder(LISTING.repository) / "snapshots" / ("a" * 40))
    with pytest.raises(ModelError, match="checksum"):
        opening.open_model("parakeet", download=False)
