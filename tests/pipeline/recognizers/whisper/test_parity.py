"""With float32 weights and arithmetic, our graphs compute what transformers does."""

import numpy as np
import pytest
import soundfile

from stillvoice.recognizers.whisper.decoding.prompt import DecoderPrompt, feed_prompt
from stillvoice.recognizers.whisper.decoding.row import run_rows
from stillvoice.recognizers.whisper.decoding.rules import Rules
from stillvoice.recognizers.whisper.decoding.search import follow_script, search
from stillvoice.recognizers.whisper.recognizer import WhisperRecognizer
from stillvoice.speech.queue import WindowQueue
from stillvoice.speech.window import Window
from stillvoice_models.base.progress import Monitor
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import REFERENCE_CPU
from stillvoice_models.whisper.graphs.encoder import EncoderGraph
from stillvoice_models.whisper.stepper import StepShape
from tests.support.clips import clip_path
from tests.support.exact_models import open_exact

CLIPS = ("sample", "check_a", "check_b")
LOGIT_STRIDE = 101
CLOSE = {"atol": 2e-3, "rtol": 0}


@pytest.fixture(scope="module")
def exact(home_with_tiny, tiny_source):
    return WhisperRecognizer(open_exact("tiny"), Compiler(REFERENCE_CPU))


def on_rows(exact, shape, clips, work):
    samples = (soundfile.read(clip_path(clip), dtype="float32")[0] for clip in clips)
    queue = WindowQueue(Window(each, ((0.0, 0.0),), ()) for each in samples)
    network = exact.network(EncoderGraph(exact.model))
    return list(run_rows(network, shape, exact.vocabulary, Monitor(), queue, lambda row, _: work(row)))


def first_logits(prompt):
    def work(row):
        prediction, _ = yield from feed_prompt(row, prompt, timestamps=False)
        return prediction.logits[0, ::LOGIT_STRIDE].copy()

    return work


@pytest.mark.parametrize("length", [9, 40, 100, 224])
def test_logits_after_each_padded_prompt(exact, references, length):
    prompt = DecoderPrompt("en", previous=tuple(references[f"prompt_{length}"][1:].tolist()))
    [logits] = on_rows(exact, StepShape(), ["sample"], first_logits(prompt))
    np.testing.assert_allclose(logits, references[f"logits_after_{length}"], **CLOSE)


@pytest.mark.thorough
def test_logits_of_batched_rows(exact, references):
    results = on_rows(exact, StepShape(rows=2), CLIPS, first_logits(DecoderPrompt("en")))
    for clip, logits in zip(CLIPS, results, strict=True):
        np.testing.assert_allclose(logits, references[f"logits_{clip}"], **CLOSE)


def test_language_logits(exact, references):
    def work(row):
        yield from ()
        return row.network.language_logits(row.cache, row.vocabulary.start, [slice(None)])[0]

    for clip, logits in zip(CLIPS, on_rows(exact, StepShape(), CLIPS, work), strict=True):
        np.testing.assert_allclose(logits, references[f"languages_{clip}"], **CLOSE)


@pytest.mark.thorough
@pytest.mark.parametrize("rows", [1, 2])
@pytest.mark.parametrize("timestamps", [False, True])
def test_greedy_tokens_are_the_same_while_rows_refill(exact, references, rows, timestamps):
    rules = Rules(exact.vocabulary, timestamps=timestamps)
    results = on_rows(exact, StepShape(rows=rows), CLIPS, lambda row: search(row, DecoderPrompt("en"), rules))
    for clip, hypothesis in zip(CLIPS, results, strict=True):
        assert list(hypothesis.tokens) == references[f"{'timed_' * timestamps}tokens_{clip}"].tolist()


@pytest.mark.thorough
def test_a_beam_scores_its_tokens_as_a_lone_row_does(exact):
    rules, prompt = Rules(exact.vocabulary, timestamps=False), DecoderPrompt("en")
    # So few slots that dead beams' slots must be used again.
    [beam] = on_rows(exact, StepShape(beams=5, slots=64), ["sample"], lambda row: search(row, prompt, rules))
    [alone] = on_rows(exact, StepShape(), ["sample"], lambda row: follow_script(row, prompt, beam.tokens))
    assert beam.tokens[-1] == exact.vocabulary.end
    np.testing.assert_allclose(np.stack(beam.attention), np.stack(alone.attention), atol=1e-3)


def test_suppressed_tokens_are_whispers(exact, references):
    vocabulary = exact.vocabulary
    ours = {token for token in vocabulary.suppressed if token < vocabulary.end}
    assert ours == {token for token in references["suppressed"].tolist() if token < vocabulary.end}
