import pytest

from stillvoice import TranscriptLibrary
from tests.app.gui.driving import transcript_of, wait
from tests.support.clips import clip_path


def place(window):
    pane = window.parts.area.pane
    return pane.transport.player.position, pane.editor.top_segment(), pane.editor.caret()


@pytest.mark.thorough
def test_each_transcript_reopens_where_it_was_left_and_the_window_on_the_last(qtbot, open_window):
    def show(entry_id, at=None):
        window.parts.area.show_entry(entry_id, at)
        wait(qtbot, lambda: window.parts.area.pane.current.draft.editable)

    text = transcript_of(*(f"Sentence number {n} goes on and on. " * 8 for n in range(900)))
    long, short = (TranscriptLibrary().add(t, clip_path("talk")) for t in (text, transcript_of("Short.")))
    window = open_window()
    show(long)
    pane = window.parts.area.pane
    pane.transport.player.seek(12.5)
    pane.editor.select(852, 9)
    pane.editor.scroll_to_top(850)
    left = place(window)
    assert left[0] == 12.5 and left[1] > 840
    show(short)
    show(long)
    assert place(window) == left
    window.close()

    window = open_window()
    wait(qtbot, lambda: window.parts.area.entry_id == long and window.parts.area.pane.current.draft.editable)
    qtbot.wait(50)
    assert place(window) == left and not window.parts.library.entry(long).edited
    show(short)
    show(long, 100.0)
    assert place(window)[2][0] == 10
    window.close()
    window.parts.library.delete(long)
    window.parts.library.close()
    window = open_window()
    qtbot.wait(10)
    assert window.parts.area.welcome.isVisible()
