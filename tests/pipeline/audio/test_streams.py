"""Recordings that are no path: bytes, open files, and arrays at any rate. And floats at any scale."""

import io
import os
import threading

import numpy as np
import pytest
import soundfile
import soxr

import stillvoice
from stillvoice import Cancelled, FileError, OptionError
from stillvoice.audio import sources
from stillvoice.audio.reading import open_audio
from stillvoice.audio.sources import rereadable
from tests.support.clips import clip_samples, clip_text, word_error_rate
from tests.support.media import write_media

SPEECH = clip_samples("check_a")


def samples_of(source, sample_rate=None, **settings):
    return np.concatenate(list(open_audio(rereadable(source, sample_rate), **settings).blocks()))


def piped(data):
    reader, writer = os.pipe()

    def write():
        with os.fdopen(writer, "wb") as end:
            end.write(data)

    threading.Thread(target=write).start()
    return os.fdopen(reader, "rb")


def just_written(data):
    file = io.BytesIO()
    file.write(data)
    return file


@pytest.mark.parametrize("suffix", [".mp3", ".m4a"])
@pytest.mark.parametrize("wrap", [bytes, bytearray, memoryview, io.BytesIO, just_written, piped])
def test_bytes_and_open_files_read_as_the_file_does(tmp_path, suffix, wrap):
    path = write_media(tmp_path / f"talk{suffix}", SPEECH)
    given = wrap(path.read_bytes())
    source = rereadable(given)
    if hasattr(given, "close"):
        given.close()
    assert np.array_equal(samples_of(source), samples_of(path))
    assert np.array_equal(samples_of(source, start=1), samples_of(path, start=1))


def test_an_mp3_in_memory_gives_its_text(engine, tmp_path):
    file = io.BytesIO(write_media(tmp_path / "talk.mp3", SPEECH).read_bytes())
    assert word_error_rate(clip_text("check_a"), engine.transcribe(file, resume=True).result().text) < 0.1
    assert not file.closed


@pytest.mark.thorough
def test_a_pipe_can_be_aligned_though_that_reads_it_twice(engine, tmp_path):
    with piped(write_media(tmp_path / "talk.mp3", SPEECH).read_bytes()) as pipe:
        assert not engine.align(pipe, clip_text("check_a")).notices


@pytest.mark.parametrize("rate", [8000, 11025, 44100, 48000.0])
def test_an_array_at_any_rate_keeps_its_sound_times_and_channels(rate):
    low = soxr.resample(soxr.resample(SPEECH, 16000, 6000), 6000, 16000)
    array = soxr.resample(low, 16000, rate)
    three = np.stack([0 * array, 0 * array, array])
    for found, expected in (
        (samples_of(array, rate), low),
        (samples_of(three, rate, start=1.5, channel=3), low[24000:]),
    ):
        assert abs(len(found) - len(expected)) <= 2
        assert np.abs(found[: len(expected) - 50] - expected[:-50]).max() < 0.02


@pytest.mark.thorough
def test_an_array_gives_its_text_with_its_sample_rate():
    array = (soxr.resample(SPEECH, 16000, 44100) * 32767).astype(np.int16)
    transcript = stillvoice.transcribe(array, model="tiny", device="cpu", sample_rate=44100)
    assert word_error_rate(clip_text("check_a"), transcript.text) < 0.1
    assert transcript.duration == pytest.approx(len(SPEECH) / 16000, abs=0.01)


@pytest.mark.parametrize(
    ("source", "rate", "error", "message"),
    [
        (SPEECH, 44.1, OptionError, "not a sample rate"),
        (SPEECH, "44100", OptionError, "not a sample rate"),
        ("talk.wav", 8000, OptionError, "is for a NumPy array"),
        (io.StringIO("RIFF"), None, OptionError, "binary mode"),
        (b"", None, FileError, "The recording is empty"),
        (b"no sound at all", None, FileError, "The recording is not audio or video"),
    ],
    ids=range(6),
)
def test_what_is_no_recording_is_explained(source, rate, error, message):
    with pytest.raises(error, match=message):
        samples_of(source, rate)


def test_a_stream_without_end_is_refused_and_can_be_cancelled(engine, monkeypatch):
    class Endless:
        read = staticmethod(bytes)

    monkeypatch.setattr(sources, "MAX_STREAM_BYTES", 2**22)
    with pytest.raises(FileError, match="give it as a file's path"):
        rereadable(Endless())
    (cancel := threading.Event()).set()
    with pytest.raises(Cancelled):
        engine.transcribe(Endless(), cancel=cancel)


@pytest.mark.parametrize(("name", "subtype"), [("a.wav", "FLOAT"), ("a.wav", "DOUBLE"), ("a.aiff", "FLOAT")])
@pytest.mark.parametrize(("scale", "expected"), [(2**15, 1), (2**31, 1), (1, 1), (3, 3)])
def test_floats_that_were_never_scaled_are_scaled(tmp_path, name, subtype, scale, expected):
    late = np.concatenate([np.zeros(16000 * 20, np.float32), SPEECH])
    soundfile.write(tmp_path / name, late * scale, 16000, subtype)
    assert np.allclose(samples_of(tmp_path / name), late * expected, atol=1e-6)


def test_a_float_wav_that_runs_to_32768_gives_its_text(engine, tmp_path):
    soundfile.write(tmp_path / "a.wav", SPEECH / np.abs(SPEECH).max() * 32768, 16000, "FLOAT")
    assert word_error_rate(clip_text("check_a"), engine.transcribe(tmp_path / "a.wav").result().text) < 0.1


@pytest.mark.parametrize(
    ("name", "contents", "advice"),
    [
        ("talk.mp3", b"\x01\x02" * 3000, "damaged|holds no sound"),
        ("talk", b"ID3\x04" + bytes(3000), "damaged"),
        ("talk.wav", b"RIFF" + bytes(3000), "damaged"),
        ("talk.mp3", b"<!DOCTYPE html><p>Sign in</p>", "web page"),
    ],
    ids=range(4),
)
def test_a_broken_recording_is_not_told_to_be_what_it_is(tmp_path, name, contents, advice):
    (tmp_path / name).write_bytes(contents)
    with pytest.raises(FileError, match=advice) as refusal:
        open_audio(tmp_path / name)
    assert "MP3" not in str(refusal.value) and "WAV" not in str(refusal.value)
