"""Going through the window's screens and dialogs, in any language."""

from dataclasses import replace

from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QScrollBar,
    QTabWidget,
    QTextEdit,
    QWidget,
)

from stillvoice import Highlight, Notice
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.controllers.helping import show_keys
from stillvoice_app.gui.widgets.join_dialog import JoinDialog
from stillvoice_app.processes.messages import ModelList
from stillvoice_models.base.phrases import phrase
from stillvoice_models.store import inventory
from tests.app.gui.driving import click, queued, settle, transcript_of, wait, with_models
from tests.support.clips import clip_path
from tests.support.people import stored

TITLE = "A long title " * 9
CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTextEdit,
)


def list_models(window, *installed):
    """In place of the worker that does so."""
    window.parts.models.worker.ended.emit(ModelList(with_models(inventory.list_models(), *installed), 1.0))


def show_interview(qtbot, window, *notices):
    plain = transcript_of("One.", "Two.", model="parakeet+small", device="cpu", notices=notices)
    named = tuple(replace(s, speaker=f"Speaker {n}") for n, s in enumerate(plain.segments, 1))
    entry_id = window.parts.library.add(replace(plain, segments=named), clip_path("sample"), TITLE)
    window.parts.library_panel.refresh()
    window.parts.area.show_entry(entry_id)
    wait(qtbot, window.parts.area.pane.checks.isVisible)
    return window.parts.area.pane


def controls(window, kinds=CONTROLS):
    settle()
    return [
        each
        for each in window.findChildren(QWidget)
        if isinstance(each, kinds) and not isinstance(each, QScrollBar | QHeaderView)
        if each.isVisible()
        and each.window() is window.window()
        and not isinstance(each.parent(), QLineEdit | QAbstractSpinBox)
    ]


def screens(qtbot, window, tmp_path):
    """On a computer without a model."""
    yield "first run"
    queued(qtbot, window, tmp_path / "a.wav")
    yield "a file that waits for a model"
    window.parts.queue.cancel(*window.parts.queue.jobs)
    yield "a job"
    cut_off = Notice("damaged_media", phrase("Can't read {file}.", file="a.wav"))
    pane = show_interview(qtbot, window, Notice("missed_speech", "", 1, 2), cut_off, Notice("language", ""))
    pane.find_bar.open()
    pane.find_bar.wanted.setText("Two")
    yield "text"
    pane.find_bar.wanted.setText("Ann")
    yield "text without a match"
    pane.find_bar.dismiss()
    pane.highlights.toggle(Highlight(0, 4, "One."))
    pane.highlights.list.show()
    yield "highlights"
    pane.highlights.list.hide()
    click(pane, tr("Subtitles"))
    wait(qtbot, lambda: pane.stage.live.ready)
    yield "subtitles"
    click(pane, tr("Text"))
    window.parts.record.open()
    yield "record"
    stored("Ann")
    window.people.show()
    yield "people"
    list_models(window, "tiny", "small", "parakeet")
    window.parts.area.show_welcome()
    yield "welcome"
    (job,) = queued(qtbot, window, clip_path("german"))
    wait(qtbot, lambda: job.state == "running")
    yield "a running job"


def dialogs(qtbot, window):
    """Each with a name, and once for each of its pages."""
    slow = Notice("device", phrase("Can't read {file}.", file="a.wav"))
    pane = show_interview(qtbot, window, *[slow] * 40)
    entry_id = window.parts.area.entry_id
    window.parts.record.open()
    window.parts.area.show_entry(entry_id)
    wait(qtbot, pane.checks.isVisible)

    def shift():
        click(pane, tr("Subtitles"))
        wait(qtbot, lambda: pane.stage.live.ready and pane.stage.desk.list.rows)
        pane.stage.commands.timing.ask_shift()

    for show in (
        window.choices.show_settings,
        window.choices.show_models,
        lambda: show_keys(window.parts),
        lambda: JoinDialog([clip_path("sample"), clip_path("german")], window).open(),
        lambda: pane.highlights.write_note(Highlight(0, 4, "One.")),
        lambda: pane.exporting.export_covered_clip(Highlight(0, 4, "One.")),
        pane.header.facts.click,
        pane.speakers.find_action.trigger,
        pane.find_bar.replace_everywhere,
        pane.exporting.edit_layout,
        pane.exporting.edit_limits,
        pane.exporting.edit_offset,
        shift,
        window.parts.record.page.large.show,
    ):
        show()
        (dialog,) = [each for each in window.findChildren(QDialog) if each.isVisible()]
        tabs = dialog.findChild(QTabWidget)
        for page in range(tabs.count() if tabs else 1):
            if tabs:
                tabs.setCurrentIndex(page)
            yield f"{type(dialog).__name__} {page + 1}", dialog
        dialog.close()
