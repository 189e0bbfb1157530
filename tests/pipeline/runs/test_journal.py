import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice import Notice, Options
from stillvoice.recognizers.recognizer import WindowResult
from stillvoice.recognizers.whisper.window_reader import WindowReader
from stillvoice.runs import journal
from stillvoice.text.languages import language_name
from stillvoice_models.base.phrases import phrase, phrase_to_dict
from tests.support.clips import clip_path
from tests.support.paths import FORMATS

FIXTURE = FORMATS / "journal-v1.jsonl"
KILLED_HALF_WAY = """
import os, sys, stillvoice
for segment in stillvoice.Engine("tiny", "cpu").transcribe(sys.argv[1], resume=True):
    if segment.start > 40:
        os._exit(9)
"""


@pytest.fixture
def media(tmp_path):
    return Path(shutil.copy(clip_path("numbered"), tmp_path / "Šimon 田中.opus"))


def interrupt(engine, media):
    job = engine.transcribe(media, resume=True)
    next(job)
    engine.transcribe(media)


def resumed(transcript):
    return "resumed" in [notice.kind for notice in transcript.notices]


@pytest.mark.thorough
def test_a_killed_job_continues_to_the_same_text(engine, media, home, monkeypatch):
    assert subprocess.run([sys.executable, "-c", KILLED_HALF_WAY, media]).returncode == 9
    [path] = home.glob("journals/*.jsonl")
    with path.open("ab") as file:
        file.write(b'{"end": 80.0, "torn')
    encoded, read = [], WindowReader.read
    monkeypatch.setattr(WindowReader, "read", lambda *arguments: encoded.append(1) or read(*arguments))

    continued = engine.transcribe(media, resume=True).result()
    windows_left = len(encoded)
    whole = engine.transcribe(media).result()

    assert resumed(continued)
    assert (continued.segments, continued.language_probability) == (
        whole.segments,
        whole.language_probability,
    )
    assert windows_left == len(encoded) - windows_left - 2
    assert list(home.glob("journals/*")) == []


@pytest.mark.thorough
def test_a_changed_file_or_other_options_start_over(engine, media, home):
    interrupt(engine, media)
    assert not resumed(engine.transcribe(media, Options(end=5), resume=True).result())
    shutil.copy(clip_path("timed"), media)
    transcript = engine.transcribe(media, resume=True).result()
    assert not resumed(transcript)
    assert transcript.text.startswith("Good morning")
    assert list(home.glob("journals/*")) == []


@pytest.mark.thorough
def test_discarding_removes_the_text(engine, media, home):
    interrupt(engine, media)
    assert list(home.glob("journals/*.jsonl"))
    journal.discard(media)
    assert list(home.glob("journals/*")) == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows refuses to move an open file")
def test_a_recording_that_is_moved_during_its_job_is_finished_and_let_go(engine, tmp_path):
    media = Path(shutil.copy(clip_path("check_a"), tmp_path))
    (tmp_path / "elsewhere").mkdir()
    job = engine.transcribe(media, resume=True)
    moved = media.rename(tmp_path / "elsewhere" / "renamed.flac")
    assert "children" in job.result().text
    assert str(moved) not in [file.path for file in psutil.Process().open_files()]


def test_a_full_disk_costs_only_the_journal(engine, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    transcript = engine.transcribe(clip_path("check_a"), resume=True).result()
    assert "children" in transcript.text
    assert "The disk is full" in transcript.notices[0].message


def test_a_notice_keeps_its_phrase_and_language(media):
    message = phrase("{language} was heard at {time}.", language=language_name("ja"), time="0:07")
    notice = Notice("unwritten_speech", message, language="ja")
    kept = journal.Journal(media, Options(), "model")
    kept.open()
    kept.append(WindowResult(9.0, (), "cpu", notices=(notice,)))
    kept.close(finished=False)
    [window] = journal.latest(media, 0)
    assert window.notices == (notice,)
    assert phrase_to_dict(window.notices[0].message) == phrase_to_dict(message)


def test_the_first_format_still_opens():
    content = FIXTURE.read_bytes()
    header = content.splitlines(keepends=True)[0]
    assert f'"format_version":{journal.FORMAT_VERSION}'.encode() in header
    [result], length = journal.read_results(content, header)
    assert length == len(content)
    assert result.segments[0].words[1].word == " children"


@given(st.integers(0, 2000), st.binary(max_size=20))
def test_damage_loses_only_the_windows_after_it(place, junk):
    header, line = FIXTURE.read_bytes().splitlines(keepends=True)
    results, length = journal.read_results(header + line + line[: place % len(line)] + junk, header)
    assert results
    assert length >= len(header + line)
