"""Short windows with known words, fed straight to a recognizer."""

from contextlib import closing

from stillvoice import Options
from stillvoice.audio import SAMPLE_RATE
from stillvoice.recognizers.loading import Recognizers
from stillvoice.recognizers.recognizer import JobSpec
from stillvoice.speech.window import Window
from stillvoice_models.base.progress import Monitor
from tests.support.clips import clip_samples, clip_text, plain_words

ENGLISH = JobSpec(Options(language="en"), 60)
UNWATCHED = Monitor()
_CLIPS = ("check_a", "check_b")


def window(index, script=None):
    """Clips A and B in turn, 10 s apart."""
    samples = clip_samples(_CLIPS[index % 2])
    return Window(samples, ((0.0, 10.0 * index),), ((0.0, len(samples) / SAMPLE_RATE),), script)


def window_of(samples):
    """All of it is speech."""
    return Window(samples, ((0.0, 0.0),), ((0.0, len(samples) / SAMPLE_RATE),))


def opened(device):
    return closing(Recognizers("tiny", device, "static", False).for_job(Options(), UNWATCHED))


def recognize(recognizer, count, job=ENGLISH, monitor=UNWATCHED):
    return list(recognizer.recognize(job, map(window, range(count)), monitor))


def assert_each_window_once(results, count):
    assert [result.end for result in results] == [window(index).end for index in range(count)]
    for index, result in enumerate(results):
        text = "".join(segment.text for segment in result.segments)
        assert plain_words(text) == plain_words(clip_text(_CLIPS[index % 2]))


def devices(results):
    return [result.device for result in results]


def device_notices(results):
    return [notice.message for result in results for notice in result.notices if notice.kind == "device"]
