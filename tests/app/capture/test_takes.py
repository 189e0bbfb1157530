"""Recovering a recording after a crash."""

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice import FileError, LiveUpdate, Word
from stillvoice.library import Library
from stillvoice_app.base import locale
from stillvoice_app.capture import takes
from tests.support.paths import FORMATS

STORED = FORMATS / "recording-1.captions"
SECOND = np.arange(16000, dtype="<i2").tobytes()


@pytest.fixture
def library():
    with Library() as opened:
        yield opened


def crashed(captions=None):
    take = takes.Take("auto")
    take.audio.write(SECOND * 2)
    take.add(LiveUpdate(confirmed=(Word(" Hello.", 0.2, 0.6, 0.9),), language="en", model="tiny"))
    take.audio.close()
    if captions is not None:
        take.audio.path.with_suffix(".captions").write_bytes(captions)
    return take.audio.path


def test_a_crash_is_recovered_once_even_with_a_stale_header_and_a_torn_line(library):
    audio = crashed()
    (captions,) = takes.unfinished()
    audio.write_bytes(audio.read_bytes() + SECOND + b"\1")
    kept = captions.read_bytes() + b'{"language": "en", "wor'
    captions.write_bytes(kept)
    transcript = library.load(takes.recover(library, captions))
    assert (transcript.text, transcript.language, transcript.duration) == ("Hello.", "en", 3)
    assert (transcript.notices[0].start, transcript.notices[0].end) == (0.6, 3)
    assert soundfile.info(audio).duration == 3
    assert takes.unfinished() == []
    captions.write_bytes(kept)
    assert takes.recover(library, captions) is None
    assert [entry.media for entry in library.entries()] == [audio]


def test_version_1_opens(library):
    audio = crashed(STORED.read_bytes())
    transcript = library.load(takes.recover(library, audio.with_suffix(".captions")))
    assert (transcript.text, transcript.language, transcript.model) == ("Guten Morgen, Jürgen.", "de", "base")


def test_a_newer_version_is_left_alone(library):
    audio = crashed(b'{"version": 2}\n')
    before = audio.read_bytes()
    with pytest.raises(FileError, match="newer Stillvoice"):
        takes.recover(library, *takes.unfinished())
    assert (audio.read_bytes(), len(takes.unfinished()), library.entries()) == (before, 1, [])


@settings(max_examples=25)
@given(st.integers(0, 190), st.binary(max_size=4), st.integers(0, 200))
def test_damaged_captions_never_cost_the_audio(library, place, damage, dropped):
    whole = STORED.read_bytes()
    audio = crashed(whole[:place] + damage + whole[place + dropped :])
    assert library.entry(takes.recover(library, audio.with_suffix(".captions"))).duration == 2


def test_an_empty_take_leaves_nothing(library):
    assert takes.Take("tiny").store(library, complete=True) is None
    assert (list(takes.folder().iterdir()), library.entries()) == ([], [])


def test_a_call_that_was_cut_short_is_still_a_call(library):
    take = takes.Take("", call=True)
    take.audio.write(SECOND * 2)
    take.audio.close()
    take.audio.path.write_bytes(take.audio.path.read_bytes() + SECOND + b"\1\1\1")
    entry = library.entry(takes.recover(library, *takes.unfinished()))
    assert (entry.call, entry.duration, soundfile.read(entry.media)[0].shape) == (True, 1.5, (24000, 2))


def test_the_title_follows_the_language_and_the_file_keeps_its_name(library, add_catalogue):
    locale.use(add_catalogue("de", {"Recording {time}": "Aufnahme {time}"}))
    audio = crashed()
    entry = library.entry(takes.recover(library, takes.captions_of(audio)))
    assert entry.title == audio.stem.replace("Recording", "Aufnahme") and takes.is_take(audio)
