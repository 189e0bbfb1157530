"""`transcribe --join`."""

import itertools

import numpy as np
import pytest

from stillvoice import Engine, Options, Transcript, join_recordings
from stillvoice.exports import load
from stillvoice.library import Library
from tests.support.clips import clip_samples, clip_text, word_error_rate
from tests.support.command_line import run
from tests.support.media import AudioTrack, between, silence, write_media

TINY = ("--model", "tiny", "--device", "cpu")


def cut(folder, samples, cuts, names=("rec 1.wav", "rec 2.wav", "rec 10.wav")):
    folder.mkdir()
    spans = itertools.pairwise([0, *cuts, 1e6])
    return [write_media(folder / n, between(samples, *span)) for n, span in zip(names, spans, strict=True)]


@pytest.mark.thorough
def test_a_folder_cut_inside_words_gives_the_transcript_of_the_uncut_file(tmp_path):
    samples = clip_samples("sample")
    run("transcribe", write_media(tmp_path / "whole.wav", samples), "--beside", "--format", "json", *TINY)
    whole = load(tmp_path / "whole.json")
    words = [word for segment in whole.segments for word in segment.words]
    longest = sorted(words, key=lambda word: word.start - word.end)[:2]
    cut(tmp_path / "parts", samples, sorted((word.start + word.end) / 2 for word in longest))
    flags = ("--beside", "--format", "json", "--to-library")
    assert run("transcribe", "--join", tmp_path / "parts", *flags, *TINY).status == 0
    joined = load(tmp_path / "parts" / "rec 1 (joined).json")
    assert (joined.segments, joined.duration) == (whole.segments, whole.duration)
    with Library() as library:
        assert [entry.title for entry in library.entries()] == ["rec 1 (joined)"]
    again = run("transcribe", "--join", tmp_path / "parts", "--beside", "--format=json", "--skip-existing")
    assert "skipped" in again.err


@pytest.mark.parametrize(
    ("given", "heard"),
    [
        ((1, 10, 2), (1, 2, 10)),  # as a shell expands rec*
        ((10, 1, 2), (1, 2, 10)),  # the same in most locales
        ((2, 10, 1), (2, 10, 1)),
    ],
)
def test_a_shells_order_is_made_natural_and_a_typed_one_is_kept(tmp_path, given, heard):
    files = [write_media(tmp_path / f"rec{number}.wav", silence(0.1)) for number in given]
    result = run("transcribe", "--join", *files, "--model", tmp_path / "absent")
    assert ", ".join(f"rec{number}.wav" for number in heard) in result.err


@pytest.mark.parametrize(("other", "cause"), [("gone.wav", "gone.wav"), ("x*", "missing"), ("-", "input")])
def test_nothing_is_transcribed_without_every_part(tmp_path, other, cause):
    result = run("transcribe", "--join", write_media(tmp_path / "a.wav", clip_samples("sample")), other)
    assert result.status and not result.out and cause in result.errors[-1]


@pytest.mark.thorough
def test_an_interrupted_run_continues(tmp_path):
    files = cut(tmp_path / "parts", clip_samples("numbered"), (11, 37))
    with Engine("tiny", "cpu") as engine:
        next(iter(engine.transcribe(join_recordings(files), Options(), resume=True)))
    result = run("transcribe", "--join", *files, *TINY)
    assert "Continued an interrupted run" in result.err
    assert word_error_rate(clip_text("numbered"), result.out) < 0.1


@pytest.mark.thorough
def test_a_part_that_was_replaced_meanwhile_is_heard_anew(tmp_path):
    samples = clip_samples("sample")
    files = [write_media(tmp_path / f"{number}.wav", samples) for number in (1, 2)]
    recording = join_recordings(files)
    with Engine("tiny", "cpu") as engine:
        next(iter(engine.transcribe(recording, Options(), resume=True)))
        write_media(files[0], 0 * samples)
        text = engine.transcribe(recording, Options(), resume=True).result().text
    assert word_error_rate(clip_text("sample"), text) < 0.15


@pytest.mark.thorough
def test_a_mono_part_among_stereo_ones_is_heard_once(tmp_path):
    a, b = clip_samples("check_a"), clip_samples("check_b")
    call = np.stack([np.concatenate([a, 0 * b]), np.concatenate([0 * a, b])])
    files = [
        write_media(tmp_path / "1.flac", AudioTrack(call, rate=44100)),
        write_media(tmp_path / "2.mp3", clip_samples("sample")),
    ]
    said = " ".join(map(clip_text, ("check_a", "check_b", "sample")))
    for speakers in ("off", "channels"):
        run(
            "transcribe",
            "--join",
            *files,
            "--speakers",
            speakers,
            "-o",
            tmp_path / speakers,
            "--format=json",
            *TINY,
        )
        assert word_error_rate(said, load(tmp_path / speakers / "1 (joined).json").text) < 0.15


def test_the_list_of_parts_goes_with_its_last_transcript_and_the_files_stay(tmp_path):
    files = [write_media(tmp_path / f"{number}.wav", silence(0.1)) for number in (1, 2)]
    recording = join_recordings(files)
    with Library() as library:
        entries = [library.add(Transcript(()), recording) for _ in range(2)]
    for entry in entries:
        assert recording.exists()
        assert run("library", "delete", entry, "--recording").status == 0
    assert not recording.exists() and all(file.exists() for file in files)
