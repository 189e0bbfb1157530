import io
import json
import os
import socket
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import psutil
import pytest
import soundfile
from pytest import approx

from stillvoice.audio import MAX_HOURS, SAMPLE, SAMPLE_RATE
from stillvoice.audio.reading import open_audio
from stillvoice.audio.suffixes import MEDIA_SUFFIXES
from stillvoice.errors import FileError, OptionError
from tests.support.clips import CLIPS, clip_path, clip_samples, clip_text
from tests.support.media import between, read_all, silence, write_media

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX files")


def test_every_shared_format_is_read_at_its_length(shared_speech):
    rows = map(json.loads, (shared_speech / "manifest.jsonl").read_text(encoding="utf-8").splitlines())
    files = {shared_speech / row["path"]: row for row in rows if row["path"].startswith("formats/")}
    assert set(files) == set(shared_speech.glob("formats/*/*"))
    for path, row in files.items():
        samples, audio = read_all(path)
        assert len(samples) / SAMPLE_RATE == audio.duration == approx(row["seconds"], abs=0.06), path
        assert "damaged_media" not in [notice.kind for notice in audio.notices], path
        assert path.suffix in MEDIA_SUFFIXES
        if path.parent.name == "derived":  # all made from one recording
            assert 0.03 < samples.std() < 0.05, path


@pytest.mark.parametrize("name", CLIPS)
def test_each_clip_is_as_long_as_its_description_says(name):
    assert len(clip_samples(name)) / SAMPLE_RATE == approx(CLIPS[name]["seconds"], abs=0.001)


def test_the_shipped_samples_have_their_texts():
    texts = json.loads(SAMPLE.with_name("samples.json").read_text(encoding="utf-8"))
    assert texts == {path.stem: clip_text(path.stem) for path in SAMPLE.parent.glob("*.flac")}


def test_nonstop_has_a_minute_without_a_pause():
    loud = np.flatnonzero(clip_samples("nonstop").reshape(-1, 160).std(axis=1) > 0.003)
    assert len(loud) > 6000
    assert np.diff(loud).max() <= 11


def test_the_constants_load_neither_pyav_nor_numpy():
    code = "import sys, stillvoice.audio.suffixes; sys.exit('av' in sys.modules or 'numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("missing.mp3", lambda path: None, "does not exist"),
        ("empty.wav", lambda path: path.touch(), "is empty"),
        ("folder.mp3", lambda path: path.mkdir(), "is a folder"),
        ("notes.txt", lambda path: path.write_text("Some notes.\n" * 500), "is not audio or video"),
        ("page.mp3", lambda path: path.write_text("<html>Not found</html>\n" * 50), "is not audio or video"),
        ("byte.wav", lambda path: path.write_bytes(b"R"), "is not audio or video"),
        ("header.wav", lambda path: soundfile.write(path, silence(0), SAMPLE_RATE), "holds no sound"),
        ("one-hertz.wav", lambda path: soundfile.write(path, silence(1), 1), "holds no sound"),
        ("mute.mp4", lambda path: write_media(path, video_seconds=1), "has no audio track"),
        pytest.param("pipe.wav", lambda path: os.mkfifo(path), "is a pipe", marks=posix_only),
    ],
)
def test_a_bad_file_is_refused_at_once_in_one_sentence(tmp_path, name, make, reason):
    make(tmp_path / name)
    with pytest.raises(FileError, match=f"{name} {reason}.*; .*\\.$"):
        open_audio(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "content", "remedy"),
    [
        ("broken.mp3", bytes(3000), "copy or download it again"),
        ("tagged", b"ID3\3" + bytes(3000), "copy or download it again"),
        ("page.mp3", b"<html>Not found</html>", "download the recording itself"),
        ("notes.txt", b"Some notes.", "such as MP3 or WAV"),
    ],
    ids=range(4),
)
def test_a_broken_recording_is_not_told_to_be_an_mp3(tmp_path, name, content, remedy):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(FileError, match=f"{remedy}\\.$"):
        open_audio(tmp_path / name)


def test_a_drive_that_fails_midway_is_an_error_not_a_short_recording(monkeypatch):
    class Unplugged(io.FileIO):
        def read(self, size):
            if blocks:
                raise OSError(5, "Input/output error")
            return super().read(size)

    blocks = []
    with monkeypatch.context() as patch, pytest.raises(FileError, match="Input/output error"):
        patch.setattr(Path, "open", lambda path, mode: Unplugged(path))
        for block in open_audio(clip_path("talk")).blocks():
            blocks.append(block)
    assert blocks


@pytest.mark.parametrize(
    "name",
    [
        "Šimon 田中.flac",
        "100%d.png",
        "no suffix",
        "wrong.mp3",
        pytest.param("concat:a|b.flac", marks=posix_only),
        pytest.param("file:other.flac", marks=posix_only),
    ],
)
def test_a_name_is_only_a_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(SAMPLE.read_bytes())
    assert np.array_equal(read_all(name)[0], soundfile.read(SAMPLE, dtype="float32")[0])


def test_addresses_and_playlists_are_not_followed(tmp_path, monkeypatch, speech):
    monkeypatch.chdir(tmp_path)
    other = write_media(tmp_path / "other.ts", between(speech, 0, 1))
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/other.ts"
        with pytest.raises(FileError, match="is a web address"):
            open_audio(url)
        for target in (url, other.name):
            hls = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{target}\n#EXT-X-ENDLIST\n"
            for name in ("list.m3u8", "list.mp3"):
                for text in (hls, f"ffconcat version 1.0\nfile {target}\n"):
                    (tmp_path / name).write_text(text)
                    with pytest.raises(FileError, match="is a playlist"):
                        open_audio(name)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_file_is_open_only_while_it_is_read(tmp_path, speech):
    def is_open():
        return any(file.path.endswith("held.flac") for file in psutil.Process().open_files())

    blocks = open_audio(write_media(tmp_path / "held.flac", speech)).blocks()
    assert not is_open()
    next(blocks)
    assert is_open()
    blocks.close()
    assert not is_open()


@posix_only  # Windows refuses to rename an open file
def test_a_file_that_is_renamed_while_it_is_read_is_read_to_its_end(tmp_path, speech):
    blocks = open_audio(path := write_media(tmp_path / "talk.flac", speech)).blocks()
    first = next(blocks)
    path.rename(tmp_path / "renamed.flac")
    assert len(first) + sum(map(len, blocks)) == len(speech)


def write_silent_wav(path, seconds, rate):
    soundfile.write(path, silence(0), rate, subtype="PCM_U8")
    header, size = bytearray(path.read_bytes()), seconds * rate
    header[4:8], header[40:44] = (size + 36).to_bytes(4, "little"), size.to_bytes(4, "little")
    with path.open("wb") as file:
        file.write(header)
        file.truncate(len(header) + size)
    return path


def test_a_long_recording_is_never_held_whole(tmp_path):
    audio = open_audio(write_silent_wav(tmp_path / "long.wav", 600, 8000))
    tracemalloc.start()
    try:
        assert sum(map(len, audio.blocks())) == 600 * SAMPLE_RATE
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


@posix_only  # the file is sparse there
def test_past_the_length_limit_only_a_range_is_read(tmp_path):
    path = write_silent_wav(tmp_path / "week.wav", MAX_HOURS * 3600 + 60, 1000)
    with pytest.raises(FileError, match=f"longer than {MAX_HOURS} hours"):
        open_audio(path)
    assert len(read_all(path, start=MAX_HOURS * 3600)[0]) == 60 * SAMPLE_RATE


@pytest.mark.parametrize(
    "convert",
    [
        lambda x: x,
        lambda x: x.astype(np.float64),
        lambda x: x.astype(np.float16),
        lambda x: (x * 32768).astype(np.int16),
        lambda x: (x * 32768).astype(">i2"),
        lambda x: (x * 2**31).astype(np.int32),
        lambda x: (x * 128 + 128).round().astype(np.uint8),
        lambda x: x * 32768,
        lambda x: x[None],
        lambda x: np.stack([x, x]),
        lambda x: np.stack([x, -x], axis=1),
    ],
)
def test_arrays_of_every_usual_kind_give_the_same_samples(speech, convert):
    samples, audio = read_all(convert(speech))
    assert (samples.dtype, audio.duration) == (np.float32, 20)
    assert np.abs(samples - speech).max() < 0.005


def test_an_array_takes_a_range_and_a_channel_and_is_left_unchanged(speech):
    array = np.stack([silence(20), speech])
    array[1, 0] = np.nan
    assert np.array_equal(read_all(array, start=1.5, end=3.25, channel=2)[0], between(speech, 1.5, 3.25))
    assert read_all(array)[0][0] == 0
    assert np.isnan(array[1, 0])


def test_an_empty_array_is_an_empty_recording():
    samples, audio = read_all(silence(0))
    assert (len(samples), audio.duration) == (0, 0)


@pytest.mark.parametrize(
    ("source", "choices", "reason"),
    [
        ([0.0, 0.1], {}, "can't be given as list"),
        (None, {}, "can't be given as NoneType"),
        (np.array(["a"]), {}, "Samples of type"),
        (np.zeros(9, complex), {}, "Samples of type complex"),
        (np.zeros((80, 3000)), {}, "shape"),
        (np.zeros((1, 1, 9)), {}, "shape"),
        (np.array(1.0), {}, "shape"),
        (silence(1), {"track": 2}, "no audio track 2"),
        (silence(1), {"start": 5}, "ends at 0:01"),
        (SAMPLE, {"channel": 2}, "no channel 2; its only one is number 1"),
        (SAMPLE, {"track": 0}, "no audio track 0"),
        (SAMPLE, {"start": 2, "end": 1}, "time range"),
        (SAMPLE, {"start": float("nan")}, "time range"),
    ],
)
def test_wrong_input_is_refused(source, choices, reason):
    with pytest.raises(OptionError, match=reason):
        read_all(source, **choices)
