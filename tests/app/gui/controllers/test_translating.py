import pytest

from stillvoice import Segment, Transcript, TranscriptLibrary
from tests.app.gui.driving import click, click_row, wait, wait_until_idle
from tests.app.gui.menus import choose
from tests.support.clips import clip_path


@pytest.mark.thorough
def test_translating_gives_a_second_transcript_that_is_linked_to_the_first(qtbot, window):
    german = Transcript((Segment(0, 60, " Mein Text.", speaker="Uta"),), language="de", duration=60)
    TranscriptLibrary().add(german, clip_path("german"), title="Talk", folder="Köln")
    parts, panel = window.parts, window.parts.library_panel
    panel.refresh()
    click_row(panel.entries, 0)
    header = parts.area.pane.header
    assert header.counterpart.isHidden()
    choose(header.language.menu(), "Translate into English")
    wait_until_idle(qtbot, window)
    wait(qtbot, lambda: parts.area.entry_id == 2)
    entry, english = parts.library.entry(2), parts.library.load(2)
    assert (entry.title, entry.folder, entry.translated_from) == ("Talk (English)", "Köln", "de")
    assert " the " in english.text and {segment.speaker for segment in english.segments} == {"Uta"}
    click(header, "Open the original")
    assert parts.area.entry_id == 1 and parts.library.load(1) == german
    assert header.counterpart.text() == "Open the translation"
    choose(panel.entries, "Translate into English")
    assert parts.area.entry_id == 2 and not parts.queue.jobs
