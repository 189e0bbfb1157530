"""The audio file, its conversion, and recovery after a crash."""

import errno
import shutil

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice import FileError, Word
from stillvoice.library import Library
from stillvoice_app.capture import audio_file, takes
from stillvoice_app.capture.audio_file import AudioFile
from stillvoice_app.capture.conversion import Converter
from tests.support.paths import FORMATS

STORED = FORMATS / "recording-1.captions"
SECOND = np.arange(16000, dtype="<i2").tobytes()


@pytest.fixture
def library():
    with Library() as opened:
        yield opened


def crashed(captions=None):
    take = takes.Take("tiny")
    take.audio.write(SECOND * 2)
    take.add([Word(" Hello.", 0.2, 0.6, 0.9)], "en")
    take.audio.close()
    if captions is not None:
        take.audio.path.with_suffix(".captions").write_bytes(captions)
    return take.audio.path


def test_the_file_is_whole_after_every_write(tmp_path):
    file = AudioFile(tmp_path / "a.wav")
    for count in (1, 2):
        file.write(SECOND)
        copy = shutil.copy(file.path, tmp_path / "copy.wav")
        assert soundfile.read(copy, dtype="int16")[0].tobytes() == SECOND * count
    file.close()


def test_a_full_disk_and_the_length_limit_keep_what_was_written(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    file = AudioFile(tmp_path / "a.wav")
    with monkeypatch.context() as patch, pytest.raises(FileError, match="No space left"):
        patch.setattr(audio_file, "_write_header", full)
        file.write(SECOND)
    monkeypatch.setattr(audio_file, "MAX_HOURS", 1.5 / 3600)
    with pytest.raises(FileError, match="limit"):
        file.write(SECOND)
    file.close()
    assert soundfile.info(file.path).duration == 1


@pytest.mark.parametrize(
    ("rate", "channels", "kind", "scale", "zero"),
    [
        (48000, 2, "float32", 1, 0),
        (44100, 1, "int16", 2**15, 0),
        (8000, 1, "uint8", 128, 128),
        (16000, 4, "int32", 2**31, 0),
    ],
)
def test_any_sound_card_format_keeps_pitch_level_and_length(rate, channels, kind, scale, zero):
    tone = 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)
    data = (np.repeat(tone, channels) * scale + zero).astype(kind).tobytes()
    converter = Converter(rate, channels, kind)
    pcm = b"".join(converter.convert(data[start : start + 1001]) for start in range(0, len(data), 1001))
    samples = np.frombuffer(pcm, "<i2") / 32768
    assert len(samples) == pytest.approx(16000, abs=64)
    assert np.abs(np.fft.rfft(samples, 16000)).argmax() == 440
    assert samples.std() == pytest.approx(0.5 / 2**0.5, rel=0.02)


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
