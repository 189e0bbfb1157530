"""Subtitles and other tools' transcripts, dropped on the window."""

import shutil

from stillvoice.exports import render
from tests.app.gui.driving import drop, message_texts, stored_texts, wait
from tests.support.clips import clip_path
from tests.support.subtitle_files import SRT


def test_subtitles_become_a_transcript_of_the_recording_beside_them(qtbot, window, tmp_path):
    recording = shutil.copyfile(clip_path("sample"), tmp_path / "film.flac")
    (tmp_path / "film.en.srt").write_text(SRT, encoding="utf-16")
    drop(window, tmp_path / "film.en.srt")
    wait(qtbot, lambda: window.parts.area.entry_id)
    entry = window.parts.library.entry(window.parts.area.entry_id)
    assert (entry.title, entry.media, window.parts.queue.jobs) == ("film.en", recording, [])
    wait(qtbot, lambda: window.parts.area.pane.transport.player.media == recording)
    assert render(window.parts.library.load(entry.id), "srt").decode() == SRT


def test_a_bad_file_and_a_missing_recording_are_named(qtbot, window, tmp_path):
    (tmp_path / "bad.json").write_text("{")
    (tmp_path / "alone.json").write_text('{"segments": [{"start": 0, "end": 1, "text": "Hello."}]}')
    drop(window, tmp_path / "bad.json", tmp_path / "alone.json")
    wait(qtbot, lambda: len(message_texts(window)) == 2)
    said = " ".join(message_texts(window))
    assert "bad.json is not valid JSON" in said and "no recording of that name" in said
    assert stored_texts(window) == {"alone": "Hello."}
