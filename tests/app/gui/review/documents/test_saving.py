import subprocess
import sys
from pathlib import Path

import pytest

from stillvoice.errors import StillvoiceError
from stillvoice.library import Library
from stillvoice_app.gui.review.documents import open_documents
from tests.support.transcripts_to_edit import spoken, transcript_of


def test_edits_save_themselves_and_become_searchable(qtbot, pane, show, library):
    entry_id = show("one two")
    with qtbot.waitSignal(pane.current.saved):
        qtbot.keyClicks(pane.editor, "zero ")
    assert [hit.entry_id for hit in library.search("zero one")] == [entry_id]


def test_edits_outlast_a_full_disk(qtbot, pane, show, library, monkeypatch):
    def fail(*_):
        raise StillvoiceError("The disk is full.")

    first = show("one")
    with monkeypatch.context() as patch:
        patch.setattr(Library, "save_edits", fail)
        qtbot.keyClicks(pane.editor, "my ")
        assert not pane.flush() and "disk is full" in pane.errors[0]
        show("other")
        pane.show_entry(first)
        assert pane.editor.toPlainText() == "my one"
    assert pane.flush() and library.load(first).text == "my one"


def test_edits_to_a_deleted_transcript_do_not_bring_it_back(qtbot, pane, show, library):
    entry_id = show("one")
    qtbot.keyClicks(pane.editor, "x")
    library.delete(entry_id)
    assert pane.flush() and library.entries() == []
    pane.show_entry(entry_id)
    assert "no longer" in pane.errors[0] and pane.editor.toPlainText() == ""


@pytest.mark.parametrize("shown", [True, False])
def test_a_redone_passage_is_saved_and_can_be_undone(qtbot, pane, show, library, press, shown):
    entry_id = show("one two", "wrong words", "five")
    pane.transport.player.media = Path("recording.wav")
    pane.editor.select(1, 2, 4)
    with qtbot.waitSignal(pane.redo_selection_requested) as request:
        press("Ctrl+R")
    assert request.args == [entry_id, 9.75, 11.15]
    if not shown:
        show("another")
    pane.apply_redo(*request.args, [spoken("three", 10), spoken("four", 10.5)])
    assert library.load(entry_id).text == "one two three four five"
    pane.show_entry(entry_id)
    assert pane.editor.toPlainText() == "one two\nthree four\nfive"
    press("Ctrl+Z")
    assert pane.flush() and library.load(entry_id).text == "one two wrong words five"


def test_a_replaced_transcript_is_shown_afresh(qtbot, pane, show, library, press):
    entry_id = show("one")
    qtbot.keyClicks(pane.editor, "x")
    pane.flush()
    library.replace(entry_id, transcript_of("eins", "zwei", language="de"))
    pane.show_entry(entry_id)
    press("Ctrl+Z")
    assert (pane.editor.toPlainText(), pane.header.language.text()) == ("eins\nzwei", "German")


def test_a_long_transcript_opens_in_pages_at_the_moment_asked(qtbot, pane, library, monkeypatch):
    monkeypatch.setattr(open_documents, "PAGE_SEGMENTS", 50)
    entry_id = library.add(transcript_of(*(f"line {n} ends" for n in range(200))), None)
    pane.show_entry(entry_id, at=1500.5)
    assert len(pane.editor.draft.segments) == 50
    qtbot.waitUntil(lambda: not pane.editor.isReadOnly())
    assert pane.editor.blockCount() == 200 and pane.editor.is_in_view(150)
    assert (pane.editor.textCursor().selectedText(), pane.transport.player.position) == ("150", 1500.5)


def test_the_title_is_renamed_in_place(qtbot, pane, show, library, press):
    entry_id = show("one")
    pane.header.title.setFocus()
    pane.header.title.selectAll()
    qtbot.keyClicks(pane.header.title, "<b>Mayor")
    press("Return")
    assert library.entry(entry_id).title == "<b>Mayor" and pane.editor.hasFocus()


def test_the_pane_imports_nothing_heavy():
    code = "import sys, stillvoice_app.gui.review.pane; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"openvino", "PySide6.QtMultimedia", "av", "numpy"}.isdisjoint(loaded.split())
