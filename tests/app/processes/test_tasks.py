import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from stillvoice import Options, Segment, StillvoiceError, Word
from stillvoice.exports import DocumentStyle
from stillvoice.library import Library
from stillvoice_app.base.typed_json import convert, encode
from stillvoice_app.processes import messages
from stillvoice_app.processes.caller import Caller
from stillvoice_app.processes.tasks import perform
from stillvoice_app.settings import Recipe
from stillvoice_models.runtime.compiler import Compiler
from tests.support.clips import clip_path, clip_samples
from tests.support.command_line import run
from tests.support.media import AudioTrack, silence, write_media
from tests.support.timecoded import broadcast_wave


def transcribing(media):
    return messages.Transcribe(media, Recipe("tiny", "cpu", Options()), "talk")


def test_messages_carry_odd_names_numpy_numbers_and_sound():
    word = Word(" a", np.float64(0.5), 1, np.float32(0.25))
    found = messages.SegmentFound(Segment(0.5, 1, " a", (word,)))
    for message in (transcribing(Path("odd\udcff\n.wav")), messages.Audio(b"\0\n\xff"), found):
        (line,) = encode(message).splitlines()
        assert convert(json.loads(line), messages.Request | messages.Report) == message


@pytest.mark.thorough
def test_a_result_that_a_full_disk_refused_is_stored_on_retry(monkeypatch):
    def full(*_):
        raise StillvoiceError("The disk is full.")

    task, reports = transcribing(clip_path("check_a")), []
    with monkeypatch.context() as patch:
        patch.setattr(Library, "add", full)
        assert perform(task, Caller(reports.append)).message == "The disk is full."
    found = tuple(report.segment for report in reports if isinstance(report, messages.SegmentFound))
    reports.clear()
    filed = perform(task, Caller(reports.append))
    with Library() as library:
        assert library.load(filed.entry_id).segments == found != ()
    assert reports == []


def test_the_track_that_was_transcribed_reaches_the_library(tmp_path):
    media = write_media(tmp_path / "two.mkv", AudioTrack(silence(2)), AudioTrack(clip_samples("check_a")))
    filed = perform(transcribing(media), Caller(lambda report: None))
    with Library() as library:
        assert library.details(filed.entry_id).track == 2


def test_numpy_does_not_load_before_the_pipes_are_private():
    code = "import sys, stillvoice_app.processes.serve; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"numpy", "PySide6"}.isdisjoint(loaded.split())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows refuses to rename an open file")
def test_a_recording_that_is_renamed_meanwhile_is_filed_and_exported_once_under_its_new_name(tmp_path):
    media, renamed = Path(shutil.copy(clip_path("check_a"), tmp_path)), tmp_path / "garden.flac"
    task = transcribing(media)
    task.attempt, task.export_formats = "first", ("txt",)
    task.documents = DocumentStyle(times="turns")
    filed = perform(task, Caller(lambda _: media.exists() and media.rename(renamed)))
    assert perform(task, Caller(lambda _: None)) == filed  # as after a crash of the window
    with Library() as library:
        assert [entry.media for entry in library.entries()] == [renamed]
    assert [path.name for path in tmp_path.glob("*.txt")] == ["garden.txt"]
    assert (tmp_path / "garden.txt").read_text().startswith("[00:00:00] ")


@pytest.mark.thorough
def test_automatic_exports_take_the_start_time_and_are_known_by_their_recordings(tmp_path):
    wave = broadcast_wave(tmp_path / "talk.wav", 36_000, samples=clip_samples("check_a"))
    flac = write_media(tmp_path / "talk.flac", clip_samples("check_b"))
    for media, name, start in ((wave, "talk.srt", "10:00:0"), (flac, "talk (2).srt", "00:00:0")):
        task = transcribing(media)
        task.attempt, task.export_formats, task.export_offset = media.name, ("srt",), "source"
        perform(task, Caller(lambda _: None))
        assert (tmp_path / name).read_text().startswith(f"1\n{start}")
    again = run("transcribe", tmp_path, "--beside", "--skip-existing", "-f", "srt", "--model", "absent")
    assert again.err.count("skipped") == 2


@pytest.mark.thorough
def test_a_job_keeps_to_the_threads_of_the_settings(monkeypatch):
    limits, compile = [], Compiler.compile

    def noting(compiler, graph):
        limits.append(compiler.profile.properties.get("INFERENCE_NUM_THREADS"))
        return compile(compiler, graph)

    monkeypatch.setattr(Compiler, "compile", noting)
    task = transcribing(clip_path("check_a"))
    task.threads = 1
    assert perform(task, Caller(lambda report: None)).entry_id
    assert len(limits) > 1 and set(limits) == {1}
