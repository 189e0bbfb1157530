import subprocess
import sys
import threading

import numpy as np
import opencc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stillvoice
from stillvoice import Cancelled, DeviceError, Live, ModelError, OptionError, Options
from stillvoice.live import backlog
from stillvoice.live.caption_reader import CaptionReader
from stillvoice.recognizers import loading
from tests.support.clips import clip_samples, clip_text, word_error_rate

ENGLISH = Options(language="en")


@pytest.fixture
def compiled_once(recognizer, monkeypatch):
    monkeypatch.setattr(loading, "recognizer_for", lambda *_: recognizer)
    monkeypatch.setattr(recognizer, "close", lambda: None)


def test_blocks_of_any_size_become_a_transcript(compiled_once):
    samples = (clip_samples("sample") * 32767).astype(np.int16)
    cuts = np.sort(np.random.default_rng(0).integers(0, len(samples), 200))
    with Live("tiny") as live:

        def capture():
            for block in np.split(samples, [0, 1, 1, *cuts]):
                live.feed(block)
            live.finish()

        threading.Thread(target=capture).start()
        updates = list(live)
        transcript = live.result()
    assert [word for update in updates for word in update.confirmed] == [
        word for segment in transcript.segments for word in segment.words
    ]
    assert word_error_rate(clip_text("sample"), transcript.text) < 0.1
    assert (updates[-1].provisional, updates[-1].lag, updates[-1].language) == ((), 0, "en")
    assert (transcript.language, transcript.model) == ("en", "tiny")
    assert transcript.duration == pytest.approx(len(samples) / 16000, abs=0.001)
    assert transcript.language_probability > 0.8


def test_words_are_provisional_before_the_stream_ends(compiled_once):
    with Live("tiny", ENGLISH) as live:
        live.feed(clip_samples("check_b")[:24000])
        update = next(iter(live))
        assert update.provisional[0].word == " Please"
        assert not update.confirmed
    with pytest.raises(Cancelled):
        live.result()
    assert not [thread for thread in threading.enumerate() if thread.name in ("live-mel", "live-inference")]


@pytest.mark.thorough
def test_a_machine_that_is_behind_says_so_and_loses_nothing(compiled_once, monkeypatch):
    monkeypatch.setattr(backlog, "_MEMORY_BYTES", 100_000)
    with Live("tiny", ENGLISH) as live:
        live.feed(clip_samples("talk"))
        live.finish()
        lags = [update.lag for update in live]
        assert word_error_rate(clip_text("talk"), live.result().text) < 0.1
    assert lags[0] > 10 and lags[-1] == 0


def test_chinese_comes_in_the_chosen_script(compiled_once):
    texts = []
    for script in ("simplified", "traditional"):
        with Live("tiny", Options(language="zh", chinese_script=script)) as live:
            live.feed(clip_samples("mandarin"))
            live.finish()
            texts.append(live.result().text)
    assert texts[0] != texts[1]
    assert opencc.OpenCC("t2s").convert(texts[1]) == texts[0]


@pytest.mark.parametrize("samples", [[], [0.1], [np.nan, np.inf] * 9, np.zeros(48000)], ids=len)
@pytest.mark.parametrize("vad", [True, False])
def test_no_speech_gives_no_words(compiled_once, samples, vad):
    with Live("tiny", Options(vad=vad)) as live:
        live.feed(np.array(samples, np.float64))
        transcript = live.result()
    assert (transcript.segments, transcript.language) == ((), None)
    assert [notice.kind for notice in transcript.notices] == ["no_speech"]


def test_a_fault_in_a_pass_reaches_the_reader(compiled_once, monkeypatch):
    def fail(*_):
        raise DeviceError("Broken.")

    monkeypatch.setattr(CaptionReader, "read_on", fail)
    with Live("tiny", ENGLISH) as live, pytest.raises(DeviceError, match="Broken"):
        live.feed(clip_samples("talk"))
        list(live)


def test_misuse_is_refused_in_a_sentence(tmp_path):
    with pytest.raises(OptionError, match="can't translate"):
        Live("tiny", Options(translate=True))
    with Live(tmp_path / "absent") as live:
        for samples in (np.zeros((100, 2)), np.zeros(4, np.int64), b"ab"):
            with pytest.raises(OptionError, match="one row of 16 kHz"):
                live.feed(samples)
        with pytest.raises(ModelError):
            live.load()
        live.finish()
        with pytest.raises(OptionError, match="has ended"):
            live.feed(np.zeros(1))


@settings(max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 40), st.integers(1, 30))))
def test_the_backlog_gives_back_exactly_what_it_took(turns):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(backlog, "_MEMORY_BYTES", 128)
        waiting, taken = backlog.Backlog(), []
        for put, take in turns:
            waiting.put(np.arange(waiting.total, waiting.total + put, dtype=np.float32))
            if waiting.total - len(taken) >= take:
                taken += waiting.take(take).tolist()
        waiting.end()
        assert taken + waiting.take(10**6).tolist() == list(range(waiting.total))
        waiting.discard()


def test_the_names_are_public_and_load_nothing_heavy():
    assert {"Live", "LiveUpdate"} <= set(stillvoice.__all__)
    code = "import sys; from stillvoice import Live; sys.exit(bool({'numpy', 'openvino'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
