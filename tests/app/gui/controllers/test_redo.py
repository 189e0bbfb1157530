"""Hearing a recording again where a transcript came from one channel or track, or from each."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from stillvoice import Options
from stillvoice.editing.speakers import rename_speaker
from stillvoice_app.gui.controllers.again_dialog import AgainDialog
from tests.app.gui.driving import message_texts, press, transcript_of, wait, wait_until_idle
from tests.support.clips import clip_path, word_error_rate
from tests.support.conversations import conversation
from tests.support.media import write_media

pytestmark = pytest.mark.thorough


@pytest.fixture(autouse=True)
def only_tiny(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty cache"))


def shown(qtbot, window, transcript, media):
    window.parts.area.show_entry(window.parts.library.add(transcript, media))
    wait(qtbot, lambda: window.parts.area.pane.current.draft.editable and window.parts.models.rows)
    return window.parts.area.pane


def redo(qtbot, window):
    press(window.parts.area.pane.editor, Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    wait_until_idle(qtbot, window)


def said_by(name, segments):
    return "".join(segment.text for segment in segments if segment.speaker == name)


@pytest.mark.parametrize(
    ("by", "bleed", "pause"), [("channels", 0, -2), ("tracks", 0, -2), ("channels", 0.2, 0.3)]
)
def test_each_selected_segment_is_redone_from_its_own_feed(qtbot, window, engine, tmp_path, by, bleed, pause):
    voices, truth = conversation("ABA", pause)
    voices = voices[::-1] + bleed * voices
    media = write_media(tmp_path / "call.mkv", *([voices] if by == "channels" else voices))
    made = engine.transcribe(media, Options(speakers=by, language="en")).result()
    wrong = [
        replace(s, text=" Wrong" * len(s.words), words=tuple(replace(w, word=" Wrong") for w in s.words))
        for s in made.segments
    ]
    pane = shown(qtbot, window, replace(made, segments=tuple(wrong), model=""), media)
    draft = pane.current.draft
    for old, new in ("Speaker 1", "Ann"), ("Speaker 2", "Speaker 1"):
        draft.apply(rename_speaker(draft.segments, old, new))
    before, (first, second, third) = list(draft.segments), (s.text for s in truth.segments)

    pane.editor.select(next(n for n, s in enumerate(before) if s.speaker == "Speaker 1"), 1, 3)
    redo(qtbot, window)
    assert word_error_rate(second, said_by("Speaker 1", draft.segments)) < 0.25
    assert [s for s in draft.segments if s.speaker == "Ann"] == [s for s in before if s.speaker == "Ann"]
    draft.undo()

    pane.editor.selectAll()
    redo(qtbot, window)
    stored = window.parts.library.load(window.parts.area.entry_id).segments
    assert word_error_rate(first + third, said_by("Ann", stored)) < 0.25
    assert word_error_rate(second, said_by("Speaker 1", stored)) < 0.25
    assert {(s.speaker, s.feed) for s in stored} == {("Ann", 2), ("Speaker 1", 1)}
    assert [s.start for s in stored] == sorted(s.start for s in stored)
    draft.undo()
    assert draft.segments == before


def test_a_call_without_speakers_is_redone_from_the_selected_side(qtbot, window, tmp_path):
    voices, truth = conversation("AB", -3)
    wrong = [replace(s, text=" Wrong words.", words=(), feed=n) for n, s in enumerate(truth.segments, 1)]
    made = replace(truth, segments=tuple(wrong), language="en", heard_apart="channels")
    pane = shown(qtbot, window, made, write_media(tmp_path / "call.flac", voices))
    pane.editor.select(1, 1, 3)
    redo(qtbot, window)
    first, *others = pane.current.draft.segments
    assert first == wrong[0] and word_error_rate(truth.segments[1].text, said_by(None, others)) < 0.25


def test_a_passage_is_redone_from_the_channel_that_was_chosen(qtbot, window, tmp_path):
    voices, truth = conversation("AB", -3)
    wrong = replace(truth.segments[1], text=" Wrong.", words=())
    made = replace(truth, segments=(wrong,), language="en", channel=2)
    pane = shown(qtbot, window, made, write_media(tmp_path / "call.flac", voices))
    redo(qtbot, window)
    assert word_error_rate(truth.segments[1].text, said_by(None, pane.current.draft.segments)) < 0.25


def test_text_of_no_known_track_is_not_redone(qtbot, window):
    pane = shown(qtbot, window, transcript_of("Earlier.", speakers_by="tracks"), clip_path("sample"))
    redo(qtbot, window)
    assert "no known track" in message_texts(window)[0]
    assert [segment.text for segment in pane.current.draft.segments] == [" Earlier."]


@pytest.mark.parametrize(
    ("made", "expected"),
    [({"track": 2, "channel": 1}, ("off", 2, 1)), ({"speakers_by": "tracks"}, ("tracks", None, None))],
)
def test_retiming_hears_what_the_transcript_did(qtbot, window, monkeypatch, made, expected):
    asked = []
    monkeypatch.setattr(window.parts.retimer, "start", lambda task, _: asked.append(task.recipe.options))
    pane = shown(qtbot, window, transcript_of("Text.", **made), clip_path("sample"))
    pane.stage.commands.retiming_wanted.emit()
    assert [(options.speakers, options.track, options.channel) for options in asked] == [expected]


@pytest.mark.parametrize(("today", "channel"), [("off", 1), ("channels", None)])
def test_transcribing_again_proposes_the_same_track_and_channel(window, today, channel):
    window.parts.preferences.update(speakers=today)
    entry_id = window.parts.library.add(transcript_of("Text.", track=2, channel=1), clip_path("sample"))
    window.parts.library_panel.again_wanted.emit(entry_id)
    options = window.findChild(AgainDialog).recipe().options
    assert (options.speakers, options.track, options.channel) == (today, 2, channel)
