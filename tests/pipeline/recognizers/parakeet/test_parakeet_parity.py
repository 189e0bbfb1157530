"""Features, encoder states and tokens against those of transformers, from make_references.py."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from stillvoice.recognizers.parakeet.features import features
from stillvoice.recognizers.parakeet.pace import NATURAL
from stillvoice.recognizers.parakeet.reader import Reader
from stillvoice_models.parakeet.family import FAMILY
from stillvoice_models.parakeet.network import Network
from stillvoice_models.parakeet.tokenizer import read_pieces
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import REFERENCE_CPU
from stillvoice_models.store.opening import open_model
from tests.support.clips import clip_samples
from tests.support.exact_models import ExactWeights
from tests.support.random_parakeet import write_parakeet
from tests.support.windows_of_speech import window_of

REFERENCES = np.load(Path(__file__).with_name("references.npz"))


def expected_text(model, name):
    pieces = read_pieces(model.tokenizer_file.read_bytes(), model.architecture.blank)
    return [pieces[token] for token in REFERENCES[f"{name}_tokens"]]


def test_features():
    window = window_of(clip_samples("check_a"))
    ours = features(window.samples, NATURAL.places(window), 128)[::7]
    np.testing.assert_allclose(ours, REFERENCES["features"], atol=2e-3)


def test_the_random_model_with_its_exact_weights(tmp_path):
    folder = write_parakeet(tmp_path / "bird")
    model = replace(open_model(folder), weights=ExactWeights(FAMILY.read_checkpoint(folder)))
    # Only a packed encoder takes weights that are not int8.
    reader = Reader(Network(Compiler(replace(REFERENCE_CPU, compiles_quickly=False)), model, int8=False))
    encoded = reader.encode(window_of(clip_samples("sample")))
    np.testing.assert_allclose(encoded, REFERENCES["random_states"], atol=1e-3)
    tokens = reader.tokens(encoded)
    assert len(tokens) > 10 and [token.text for token in tokens] == expected_text(model, "random")
    assert [token.frame for token in tokens] == REFERENCES["random_frames"].tolist()


@pytest.mark.thorough
def test_the_real_model_as_it_is_stored(parakeet_model):
    reader = Reader(Network(Compiler(REFERENCE_CPU), parakeet_model, int8=False))
    encoded, expected = reader.encode(window_of(clip_samples("check_a"))), REFERENCES["real_states"]
    assert np.abs(encoded[:, : expected.shape[1]] - expected).mean() < 0.05 * np.abs(expected).mean()
    tokens = reader.tokens(encoded)
    assert [token.text for token in tokens] == expected_text(parakeet_model, "real")
    np.testing.assert_allclose([token.frame for token in tokens], REFERENCES["real_frames"], atol=1)
