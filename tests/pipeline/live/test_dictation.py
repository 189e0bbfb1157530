import numpy as np
import pytest

from stillvoice import Options
from stillvoice.live.dictation import Dictation
from stillvoice.recognizers.families import recognizer_for
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import cpu_profile
from tests.support.captioning import Only
from tests.support.clips import clip_keywords, clip_samples, clip_text, plain_words, word_error_rate
from tests.support.media import hiss, silence


def dictated(recognizer, samples):
    with Dictation(Only(recognizer), Options(language="en")) as dictation:
        dictation.feed(samples)
        return dictation.result().text


def test_silence_and_hiss_give_no_text(recognizer):
    assert dictated(recognizer, np.concatenate([silence(3), hiss(5)])) == ""


@pytest.mark.thorough
def test_text_is_made_while_the_speaker_goes_on(recognizer):
    with Dictation(Only(recognizer), Options(language="en")) as dictation:
        dictation.feed(clip_samples("nonstop"))
        assert next(iter(dictation)).confirmed
        text = dictation.result().text
    keywords = clip_keywords("nonstop")
    assert [word for word in plain_words(text) if word in keywords] == keywords
    assert word_error_rate(clip_text("nonstop"), text) < 0.08


@pytest.mark.slow
def test_ten_minutes_with_pauses_for_thought(parakeet_model):
    recognizer = recognizer_for(parakeet_model, Compiler(cpu_profile()))
    turn = np.concatenate([clip_samples("check_a"), silence(10), clip_samples("check_b"), silence(15)])
    count = 600 * 16000 // len(turn) + 1
    spoken = f"{clip_text('check_a')} {clip_text('check_b')} " * count
    assert word_error_rate(spoken, dictated(recognizer, np.tile(turn, count))) < 0.05
