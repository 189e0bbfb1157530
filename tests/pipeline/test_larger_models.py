"""Turbo, medium and base.en with their real weights."""

import numpy as np
import pytest

from stillvoice import Engine, OptionError, Options
from stillvoice.recognizers.whisper.recognizer import WhisperRecognizer
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import cpu_profile
from stillvoice_models.store.opening import open_model
from tests.support.captioning import Run
from tests.support.clips import clip_path, clip_samples, clip_sentences, clip_text, word_error_rate
from tests.support.media import hiss, music

pytestmark = pytest.mark.slow
TURBO = "large-v3-turbo"
only_turbo = pytest.mark.parametrize("larger", [TURBO], indirect=True)


@pytest.fixture(scope="module", params=[TURBO, "medium", "base.en"])
def larger(request, install_model, tmp_path_factory):
    """An engine, and the model in it."""
    with Engine(request.param, "cpu") as engine:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("STILLVOICE_HOME", str(tmp_path_factory.mktemp("larger")))
            model = open_model(install_model(request.param))
            engine.load()
        yield engine, model


def transcribe(larger, source, **options):
    return larger[0].transcribe(source, Options(**options)).result()


def test_text_and_word_times(larger):
    transcript = transcribe(larger, clip_path("timed"))
    assert (transcript.language, word_error_rate(clip_text("timed"), transcript.text)) == ("en", 0)
    words = [word for segment in transcript.segments for word in segment.words]
    for phrase in clip_sentences("timed"):
        inside = [word for word in words if word.end > phrase["start"] and word.start < phrase["end"]]
        assert len(inside) == len(phrase["text"].split())
        assert inside[0].start == pytest.approx(phrase["start"], abs=0.15)
        assert inside[-1].end == pytest.approx(phrase["end"], abs=0.2)


def test_german_is_heard_or_refused(larger):
    if not larger[1].multilingual:
        with pytest.raises(OptionError, match="does not know German"):
            transcribe(larger, clip_path("german"), language="de")
        return
    transcript = transcribe(larger, clip_path("german"))
    assert transcript.language == "de"
    assert word_error_rate(clip_text("german"), transcript.text) < 0.1


@only_turbo
@pytest.mark.parametrize("vad", [True, False])
@pytest.mark.parametrize("noise", [hiss(6, 0.05), music(6)], ids=["hiss", "music"])
def test_turbo_thanks_nobody_for_noise(larger, noise, vad):
    assert transcribe(larger, noise, language="en", vad=vad).text == ""


@only_turbo
def test_turbo_captions_only_the_speech_in_noise(larger):
    speech = clip_samples("check_a")
    samples = np.concatenate([music(3), speech, np.zeros(5 * 16000, np.float32)])
    samples += hiss(len(samples) / 16000)
    run = Run(WhisperRecognizer(larger[1], Compiler(cpu_profile())), samples, behind=True, language="en")
    assert word_error_rate(clip_text("check_a"), run.text) == 0
