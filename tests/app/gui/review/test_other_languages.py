"""The review pane in a window that is translated, or mirrored."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QToolButton

from stillvoice.transcript import Transcript
from stillvoice_app.settings import SettingsFile
from tests.app.gui.driving import click, news, type_name, wait
from tests.support.transcripts_to_edit import spoken

ONE, TWO = "Speaker 1", "Speaker 2"
TALK = Transcript((spoken("Good morning.", 0, speaker=ONE), spoken("Hello.", 10, speaker=TWO)), duration=20)


@pytest.fixture
def german(monkeypatch, tmp_path_factory):
    from babel.messages import Catalog
    from babel.messages.mofile import write_mo

    from stillvoice import locales
    from stillvoice_app.base import locale

    (catalogue := Catalog("de_LI")).add("Speaker {number}", "Sprecher {number}")
    monkeypatch.setattr(locales, "FOLDER", folder := tmp_path_factory.mktemp("locales"))
    with (folder / "de_LI.mo").open("wb") as file:
        write_mo(file, catalogue)
    monkeypatch.setattr(locale, "_present", locales.Locale("de_LI"))


@pytest.fixture
def mirrored(qapp):
    qapp.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
    yield
    qapp.setLayoutDirection(Qt.LayoutDirection.LeftToRight)


def test_a_numbered_speaker_is_shown_and_typed_in_the_windows_language(pane, german, show, saved):
    show(TALK)
    assert "Sprecher 2 · 31%" in [chip.text() for chip in pane.speaker_bar.findChildren(QToolButton)]
    pane.speakers.ask_and_rename(TWO)
    assert QApplication.focusWidget().text() == "Sprecher 2"
    type_name("Sprecher 2")
    assert saved() == TALK.segments and not pane.current.draft.can_undo
    pane.speakers.ask_and_rename(TWO)
    type_name("Sprecher 1")
    assert [segment.speaker for segment in saved()] == [ONE, ONE]
    assert news(pane) == "Merged Sprecher 2 into Sprecher 1."


def test_a_name_that_only_looks_numbered_is_kept(pane, german, show, saved):
    show(Transcript((spoken("Yes.", 0, speaker="Sprecher 7"), spoken("No.", 10, speaker=TWO))))
    pane.speakers.ask_and_rename(TWO)
    type_name("Sprecher 7")
    assert [segment.speaker for segment in saved()] == ["Sprecher 7"] * 2


def test_cues_name_a_numbered_speaker_so_too(qtbot, pane, german, show):
    from stillvoice.exports import SubtitleStyle

    pane.stage._preferences.update(subtitles=SubtitleStyle(speaker_names=True))
    show(TALK)
    click(pane, "Subtitles")
    wait(qtbot, lambda: (cues := pane.stage.desk.list).sheet and cues.rows)
    assert "Sprecher 1: Good" in pane.stage.desk.list.currentIndex().data(Qt.ItemDataRole.AccessibleTextRole)


def test_copies_and_exports_follow_the_window(qtbot, pane, german, show, press, tmp_path, monkeypatch):
    show(TALK)
    press("Ctrl+Shift+X")
    assert "Sprecher 1" in QApplication.clipboard().text()
    with qtbot.waitSignal(pane.exporting.done):
        pane.exporting.copy()
    assert "Sprecher 2" in QApplication.clipboard().text()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "talk.txt"), ""))
    with qtbot.waitSignal(pane.exporting.done):
        pane.exporting.export("txt")
    assert "Sprecher 2" in (tmp_path / "talk.txt").read_text(encoding="utf-8")
    assert SettingsFile().load().documents.locale == "en"


@pytest.mark.parametrize(("text", "language"), [("Good morning.", "en"), ("صباح الخير.", "ar")])
def test_in_a_mirrored_window_the_gutter_is_where_the_lines_start(
    qtbot, mirrored, pane, show, text, language
):
    show(*[text] * 60, language=language)
    wait(qtbot, pane.editor.verticalScrollBar().isVisible)
    pane.gutter.fit()
    gutter, page = pane.gutter.geometry(), pane.editor.viewport().geometry()
    bar = pane.editor.verticalScrollBar().parentWidget().geometry()
    assert not gutter.intersects(page) and not gutter.intersects(bar)
    starts_at_the_left = pane.editor.cursorRect().x() < page.width() / 2
    assert (gutter.x() < page.x()) == starts_at_the_left == (language == "en")
