"""The shapes of the larger models give transformers' logits. make_references.py stores those."""

import numpy as np
import pytest

from stillvoice import Engine, Options
from stillvoice.errors import OptionError
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import REFERENCE_CPU
from stillvoice_models.store import hub_cache, opening
from stillvoice_models.whisper.graphs.encoder import EncoderGraph
from stillvoice_models.whisper.network import Network
from stillvoice_models.whisper.stepper import StepShape
from tests.models import variants
from tests.support.clips import clip_path
from tests.support.exact_models import open_exact
from tests.support.random_checkpoints import write_folder


def logits(model):
    network = Network(Compiler(REFERENCE_CPU), EncoderGraph(model), range(0))
    stepper = network.stepper(StepShape(slots=8))
    (cache,) = stepper.caches
    network.encoder.encode(variants.mel(model.dimensions.mel_bins), cache)
    return np.array(
        [stepper.step({cache: [token]})[cache].logits[0, variants.KEPT].copy() for token in variants.TOKENS]
    )


def assert_matches(folder, name):
    if not variants.REFERENCES.exists():
        pytest.skip("Run `python -m tests.models.make_references` where transformers is installed.")
    with np.load(variants.REFERENCES) as references:
        expected = references[name]
    assert np.abs(logits(open_exact(folder)) - expected).max() < 1e-3
    assert np.abs(logits(opening.open_model(folder)) - expected).mean() < 0.1 * expected.std()


@pytest.mark.parametrize("name", variants.RANDOM)
def test_random_models_match_transformers(models, tmp_path, name):
    assert_matches(variants.write_random(name, tmp_path / name), name)


@pytest.mark.parametrize("size", ["tiny", pytest.param("small", marks=pytest.mark.slow)])
def test_real_models_cut_to_two_decoder_layers_match_transformers(tiny_source, tmp_path, size):
    source = hub_cache.find_model(f"openai/whisper-{size}") or pytest.skip(f"{size} is not in the hub cache")
    folder = variants.write_cut(source, tmp_path / "cut")
    model = opening.open_model(folder)
    assert {layer for layer, _ in model.alignment_heads} == {1}
    assert not model.abilities.translates and model.catalogue_name is None
    assert_matches(folder, f"{size}-cut")


@pytest.mark.slow
def test_a_model_shaped_like_turbo_runs_end_to_end_and_refuses_to_translate(tiny_source, tmp_path):
    architecture, _ = variants.RANDOM["turbo-f16"]
    tokenizer = (tiny_source / "tokenizer.json").read_bytes()
    with Engine(write_folder(tmp_path / "m", architecture, tokenizer=tokenizer), "cpu") as engine:
        with pytest.raises(OptionError, match="translat"):
            engine.transcribe(clip_path("check_a"), Options(translate=True)).result()
        words = engine.align(clip_path("check_a"), "two words", Options(language="yue")).segments[0].words
    assert [word.word.strip() for word in words] == ["two", "words"]
