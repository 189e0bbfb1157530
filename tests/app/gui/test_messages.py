"""Each message belongs to its transcript or job, and offers the cure."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel

from stillvoice import Notice, Progress
from stillvoice_app.gui.controllers.again_dialog import AgainDialog
from stillvoice_app.gui.widgets import message_tray
from stillvoice_app.gui.widgets.message_tray import Card
from stillvoice_app.gui.widgets.messages import Kind
from stillvoice_app.processes.client import Worker
from stillvoice_app.processes.messages import Failed, Filed, ModelList, Progressed, SegmentFound
from stillvoice_models.store import inventory
from tests.app.gui.driving import (
    answer,
    click,
    message_texts,
    news,
    on_screen,
    pick,
    press,
    queued,
    settle,
    transcript_of,
    wait,
    wait_until_idle,
    warning,
    work,
)
from tests.support.clips import clip_path


@pytest.fixture
def staged(open_window, monkeypatch):
    """A window whose workers the test speaks for."""
    monkeypatch.setattr(Worker, "submit", lambda *_: None)
    window = open_window(model="tiny", speakers_offered=True)
    window.parts.models.worker.ended.emit(ModelList(inventory.list_models(), 1.0))
    return window


def add(window, *notices):
    return window.parts.library.add(transcript_of("Text.", notices=notices), clip_path("sample"))


def test_a_recordings_messages_show_only_with_it_and_are_deleted_with_it(staged, agree):
    parts, other, recorded = staged.parts, add(staged), add(staged)
    parts.record.open()
    parts.record.problem.emit("The captions stopped.")
    parts.record.stored.emit(recorded)
    assert len(told := message_texts(staged)) == 2
    parts.area.show_entry(other)
    assert not on_screen(staged)
    parts.area.show_entry(recorded)
    assert message_texts(staged) == told
    parts.messages.warn("It was not exported.", about=recorded)
    press(parts.library_panel.entries, Qt.Key.Key_Delete)
    assert parts.area.entry_id is None and not parts.messages.current()


def test_a_closed_warning_stays_closed_and_undo_does_not_follow_to_another_transcript(staged):
    area, first, second = (
        staged.parts.area,
        add(staged, Notice("a new kind", "Something is amiss.")),
        add(staged),
    )
    area.show_entry(first)
    assert warning(staged) == "Something is amiss."
    click(staged, "Close this message")
    area.pane.tell("Merged.", ("Undo", print))
    for entry_id in (second, first):
        area.show_entry(entry_id)
        assert not on_screen(staged)


def test_news_leaves_by_itself(qtbot, staged, monkeypatch):
    monkeypatch.setattr(message_tray, "NEWS_MS", 1)
    staged.parts.messages.tell("<b>Done.")
    assert news(staged) == "<b>Done."
    wait(qtbot, lambda: not news(staged))


@pytest.mark.thorough
def test_speech_that_was_written_in_the_wrong_language_is_redone_with_one_click(qtbot, open_window):
    window = open_window(model="tiny", device="cpu", detect_language=False, language="de")
    queued(qtbot, window, clip_path("sample"))
    wait_until_idle(qtbot, window)
    assert warning(window) == "Some speech sounds like English, but was written as German."
    click(window, "Transcribe in English")
    wait_until_idle(qtbot, window)
    assert window.parts.area.pane.header.language.text() == "English" and not warning(window)


def test_a_transcript_is_redone_otherwise_from_where_it_says_how_it_was_made(staged):
    staged.parts.area.show_entry(add(staged, Notice("device", "The CPU took over.")))
    assert not on_screen(staged)
    staged.parts.area.pane.header.facts.click()
    dialog, before = staged.findChild(AgainDialog), staged.parts.preferences.now
    assert "The CPU took over." in [each.text() for each in dialog.findChildren(QLabel)]
    for field, value in ((dialog.language, "fr"), (dialog.preset, "accurate"), (dialog.speakers, "tracks")):
        pick(field, value)
    click(dialog, "Transcribe")
    options = staged.parts.queue.jobs[0].recipe.options
    assert (options.language, options.preset, options.speakers) == ("fr", "accurate", "tracks")
    assert staged.parts.preferences.now == before


def test_a_finished_job_opens_at_its_start(qtbot, staged):
    queued(qtbot, staged, clip_path("sample"))
    worker, editor = staged.parts.queue.worker, staged.parts.area.pane.editor
    text = transcript_of(*(f"Sentence {n}." for n in range(60)))
    for segment in text.segments:
        worker.reported.emit(SegmentFound(segment))
    assert editor.top_segment() > 0
    worker.ended.emit(Filed(staged.parts.library.add(text, clip_path("sample"))))
    assert editor.top_segment() == 0 and not editor.isReadOnly() and not on_screen(staged)


def test_a_failed_job_shows_its_error_and_nothing_else(qtbot, staged):
    queued(qtbot, staged, clip_path("sample"))
    staged.parts.queue.worker.ended.emit(Failed("The file is empty."))
    assert [message.text for message in on_screen(staged)] == ["The file is empty."]
    assert not staged.parts.area.pane.editor.placeholderText()
    answer(staged, "Remove")
    assert not on_screen(staged)


def test_one_bar_and_one_time_left_cover_the_text_and_the_speakers(qtbot, staged):
    (job,) = queued(qtbot, staged, clip_path("sample"))
    job.recipe, fractions = job.recipe.with_options(speakers="auto"), []
    job.reported.time_left.seconds = 0.0
    for phase, done in (("transcribing", 1800), ("transcribing", 3600), ("speakers", 0), ("speakers", 3600)):
        staged.parts.queue.worker.reported.emit(Progressed(Progress(phase, done, 3600, "cpu")))
        fractions.append(work(staged).fraction)
        assert "left" in work(staged).text and (job.seconds_left(1.0) > 10) == (fractions[-1] < 1)
    assert fractions == sorted(fractions) and fractions[1] < fractions[3] == 1


def test_cancel_stays_where_it_is_as_other_messages_come_and_go(qtbot, staged):
    def cancel_at():
        settle()
        (card,) = (
            each for each in staged.findChildren(Card) if each.isVisible() and each.message is work(staged)
        )
        return card.mapTo(staged, QPoint())

    staged.parts.messages.tell("The model is ready.")
    staged.parts.messages.warn("Something.")
    queued(qtbot, staged, clip_path("sample"))
    before = cancel_at()
    for message in on_screen(staged, Kind.NEWS, Kind.WARNING):
        staged.parts.messages.close(message)
        assert cancel_at() == before


def test_undo_is_withdrawn_when_it_would_take_back_a_later_edit(qtbot, staged):
    queued(qtbot, staged, clip_path("sample"))
    staged.parts.queue.worker.ended.emit(Filed(add(staged), replaced=True))
    pane = staged.parts.area.pane
    pane.tell("Found 2 people.", ("Undo", pane.current.draft.undo))
    assert len(on_screen(staged)) == 2
    press(pane.editor, Qt.Key.Key_A)
    assert not on_screen(staged)


def test_a_failure_behind_the_folded_sidebar_is_told(qtbot, staged):
    queued(qtbot, staged, clip_path("sample"))
    staged.parts.area.show_entry(add(staged))
    staged.parts.columns.toggle()
    staged.parts.queue.worker.ended.emit(Failed("The file is empty."))
    answer(staged, "Show the queue")
    assert staged.parts.queue_panel.isVisible()
