"""Faults that real models can't be made to show at will, forced with scripted ones."""

from types import SimpleNamespace

import numpy as np

from stillvoice import Notice, Options, Word
from stillvoice.recognizers.recognizer import JobSpec, LanguageSpan, WindowResult
from stillvoice.recognizers.routing import Router
from stillvoice.speech.window import Window
from stillvoice.words.segments import segment_of
from stillvoice_models.base.progress import Monitor

ENGLISH = "We walked along the river in the morning.", 0.7
NONSENSE = "Kyo atotemoyoiten kides.", 0.2


class Scripted:
    """Like an accelerator, it reads one window at a time and tells each notice once."""

    model_name, device, window_seconds = "first", "cpu", 30.0
    abilities = SimpleNamespace(languages=("en", "de"))

    def __init__(self, texts, notices=()):
        self.texts, self.notices = texts, notices

    def recognize(self, job, windows, monitor):
        for window in windows:
            text, sureness = self.texts[int(window.start // 10)]
            words = [Word(f" {word}", window.start, window.end, sureness) for word in text.split()]
            notices, self.notices = self.notices, ()
            yield WindowResult(window.end, (segment_of(words),), "cpu", (LanguageSpan("en", 5, 1),), notices)


def routed(first, chances=None):
    """`chances` has the detector's for English and Japanese in each window."""
    count = len(first.texts)
    windows = (Window(np.zeros(80_000, np.float32), ((0, 10 * at),), ((0, 5),)) for at in range(count))
    detector = SimpleNamespace(
        most_spans=1, logits=lambda window, spans: np.log([chances[int(window.start // 10)]] * 2)
    )
    model = SimpleNamespace(detector=lambda _: detector, abilities=SimpleNamespace(languages=("en", "ja")))
    router = Router(first, ("en", "de"), None, chances and (lambda _: model), "")
    return list(router.recognize(JobSpec(Options()), windows, Monitor()))


def test_no_window_is_skipped_when_a_doubtful_opening_makes_the_detector_look_ahead():
    results = routed(Scripted([ENGLISH] * 6), [(0.6, 0.4)] * 6)
    assert [result.end for result in results] == [5, 15, 25, 35, 45, 55]


def test_a_few_long_words_of_nonsense_after_english_go_to_the_detector():
    english, japanese = routed(Scripted([ENGLISH, NONSENSE]), [(0.999, 0.001), (0.001, 0.999)])
    assert english.words and not japanese.words
    assert "sounds like Japanese" in japanese.notices[0].message
    assert (japanese.notices[0].kind, japanese.notices[0].language) == ("unwritten_speech", "ja")


def test_a_device_notice_outlives_the_result_that_brought_it():
    failure = Notice("device", "The NPU stopped answering.")
    (result,) = routed(Scripted([NONSENSE], (failure,)))
    assert not result.words and result.notices.count(failure) == 1
