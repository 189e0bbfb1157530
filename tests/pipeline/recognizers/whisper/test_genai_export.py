"""The genai engine on a real export of tiny, which the benchmarks' peer environment makes once."""

import os
import threading
from itertools import pairwise

import numpy as np
import pytest

from benchmarks.peers import Peers
from stillvoice import Engine, Options
from stillvoice.errors import Cancelled, OptionError
from tests.support.clips import (
    clip_keywords,
    clip_path,
    clip_samples,
    clip_sentences,
    clip_text,
    word_error_rate,
)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def genai_engine():
    python = os.environ.get("STILLVOICE_PEER_PYTHON")
    if not python:
        pytest.skip("Set STILLVOICE_PEER_PYTHON to a Python that has optimum-intel.")
    pytest.importorskip("stillvoice_models.runtime.openvino")
    pytest.importorskip("openvino_genai")
    with Engine(Peers(python).converted("tiny", "openvino"), "cpu", engine="genai") as loaded:
        yield loaded


def test_it_agrees_with_the_static_engine(genai_engine, engine):
    transcript = genai_engine.transcribe(clip_path("sample")).result()
    assert (transcript.language, transcript.device) == ("en", "cpu")
    assert word_error_rate(clip_text("sample"), transcript.text) < 0.1
    assert word_error_rate(engine.transcribe(clip_path("sample")).result().text, transcript.text) < 0.1


def test_words_keep_the_recordings_clock_across_a_cut_pause(genai_engine):
    first = clip_samples("check_a")
    samples = np.concatenate([first, np.zeros(40 * 16000, np.float32), clip_samples("check_b")])
    transcript = genai_engine.transcribe(samples, Options(language="en")).result()
    words = [word for segment in transcript.segments for word in segment.words]
    assert all(a.start <= a.end <= b.start for a, b in pairwise(words))
    assert words[-1].end == pytest.approx(
        len(first) / 16000 + 40 + clip_sentences("check_b")[0]["end"], abs=0.5
    )
    assert not any(3.5 < edge < 41.5 for word in words for edge in (word.start, word.end))


def test_every_window_is_transcribed(genai_engine):
    transcript = genai_engine.transcribe(clip_path("numbered"), Options(language="en")).result()
    assert word_error_rate(clip_text("numbered"), transcript.text) < 0.15


def test_it_detects_and_translates(genai_engine):
    transcript = genai_engine.transcribe(clip_path("german")).result()
    assert transcript.language == "de" and "Kinder" in transcript.text
    translation = genai_engine.transcribe(clip_path("german"), Options(translate=True)).result()
    assert translation.text.startswith("Good morning")


def test_characters_stay_whole(genai_engine):
    transcript = genai_engine.transcribe(clip_path("japanese"), Options(language="ja")).result()
    assert "東京" in transcript.text and "\ufffd" not in transcript.text


def test_a_glossary_helps_with_names(genai_engine):
    names = clip_keywords("names")

    def found(glossary):
        text = genai_engine.transcribe(clip_path("names"), Options(glossary=glossary)).result().text
        return sum(name in text for name in names)

    assert found(names) > found(())


def test_the_longest_prompt_fits_and_a_longer_one_is_refused(genai_engine):
    options = Options(language="en", prompt=" ".join(["garden"] * 219))
    assert genai_engine.transcribe(clip_path("check_a"), options).result().duration > 2
    with pytest.raises(OptionError, match="219 tokens"):
        genai_engine.transcribe(clip_path("check_a"), Options(prompt=f"{options.prompt} garden"))


def test_cancelling_leaves_the_engine_usable(genai_engine):
    cancel = threading.Event()
    transcription = genai_engine.transcribe(clip_path("numbered"), cancel=cancel)
    threading.Timer(0.3, cancel.set).start()
    with pytest.raises(Cancelled):
        transcription.result()
    assert "garden" in genai_engine.transcribe(clip_path("check_a")).result().text
