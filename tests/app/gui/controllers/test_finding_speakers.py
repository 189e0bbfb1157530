"""Speakers through the real worker and the real models."""

import pytest
import soundfile
from PySide6.QtWidgets import QApplication, QDialog

from stillvoice import Options, Transcript
from stillvoice.editing.speakers import set_speaker
from stillvoice_app.jobs.job import Job
from stillvoice_app.settings import Recipe
from tests.app.gui.driving import (
    answer,
    click,
    message_texts,
    news,
    pick,
    places,
    queued,
    wait,
    wait_until_idle,
    warning,
    work,
)
from tests.support.conversations import conversation, order_of
from tests.support.transcripts_to_edit import timings

pytestmark = pytest.mark.thorough


@pytest.fixture
def interview(window, tmp_path):
    """A transcript without speakers, on show."""
    rows, transcript = conversation("ABCABC")
    soundfile.write(media := tmp_path / "interview.wav", rows.sum(axis=0), 16000)
    window.parts.area.show_entry(entry_id := window.parts.library.add(transcript, media, "Interview"))
    return entry_id


def ask(window, count=""):
    next(a for a in window.parts.area.pane.actions() if "Find speakers" in a.text()).trigger()
    dialog = window.findChildren(QDialog)[-1]
    pick(dialog.count, count)
    QApplication.processEvents()
    return dialog


def wait_for_speakers(qtbot, window):
    wait(qtbot, lambda: window.parts.speaker_finder.task is None)


def test_speakers_are_found_again_with_another_count_and_undone(
    qtbot, speaker_models, window, interview, home
):
    pane, library = window.parts.area.pane, window.parts.library
    dialog = ask(window)
    before = places(pane)
    click(dialog, "Find")
    assert work(window).text == "Finding speakers" and places(pane).items() >= before.items()
    pane.editor.select(0, 0)
    qtbot.keyClicks(pane.editor, "So ")
    corrected = list(pane.editor.draft.segments)
    wait_for_speakers(qtbot, window)
    three = library.load(interview)
    assert (order_of(three), timings(*three.segments)) == ("ABCABC", timings(*corrected))
    assert (
        news(pane) == "Found 3 people."
        and places(pane)[pane.header.export_button] == before[pane.header.export_button]
    )

    pane.editor.draft.apply(set_speaker(three.segments, [2], "Speaker 3"))
    dialog = ask(window, "2")
    dialog.afresh.click()
    click(dialog, "Find")
    window.parts.area.show_welcome()
    wait_for_speakers(qtbot, window)
    assert {segment.speaker for segment in library.load(interview).segments} == {"Speaker 1", "Speaker 2"}
    answer(window, "Open")
    pane.editor.draft.undo()
    assert order_of(Transcript(tuple(pane.editor.draft.segments))) == "ABCABC"
    pane.editor.draft.undo()
    pane.editor.draft.undo()
    assert pane.editor.draft.segments == corrected and not list(home.glob("journals/*.jsonl"))


def test_cancelling_or_a_failed_download_changes_nothing(qtbot, no_models, window, interview):
    before = window.parts.library.load(interview)
    wait(qtbot, lambda: window.parts.models.speakers)
    click(ask(window), "Download and find")
    window.parts.speaker_finder.worker.cancel()
    wait_for_speakers(qtbot, window)
    assert not work(window)
    click(ask(window), "Download and find")
    wait_for_speakers(qtbot, window)
    assert "were not found" in message_texts(window)[-1] and "models import" in message_texts(window)[-1]
    assert window.parts.library.load(interview) == before


def test_a_call_gets_speakers_by_default_and_then_one_for_each_channel(
    qtbot, speaker_models, window, tmp_path
):
    soundfile.write(media := tmp_path / "call.wav", conversation("ABAB")[0].T, 16000)
    wait(qtbot, lambda: window.parts.options.speakers.currentText() == "Automatic")
    statuses = set()
    window.parts.queue.progressed.connect(lambda _: work(window) and statuses.add(work(window).text))
    queued(qtbot, window, media)
    wait_until_idle(qtbot, window)
    pane = window.parts.area.pane
    assert order_of(pane.current.transcript()) == "ABAB" and pane.editor.blockCount() == 4
    assert any(status.startswith("Finding speakers") for status in statuses)
    assert pane.current.details.heard_apart == "channels" and not warning(pane)

    window.parts.queue.add([Job(media, Recipe("tiny", "cpu", Options(channel=1)), "One side")])
    wait_until_idle(qtbot, window)
    window.parts.area.show_entry(max(entry.id for entry in window.parts.library.entries()))
    wait(qtbot, lambda: "channel 2 was left out" in warning(pane))
    click(pane, "Transcribe each channel")
    wait_until_idle(qtbot, window)
    assert "Speaker 2 is channel 2" in pane.current.details.notices[-1].message
    assert not warning(pane)
