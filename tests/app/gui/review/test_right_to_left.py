"""An Arabic sentence has its full stop at the left, also if it opens with a Latin name."""

from PySide6.QtGui import QPainter, QTextCursor, QTextLayout

from stillvoice import LiveUpdate, Word
from stillvoice_app.gui.record.caption_text import CaptionText
from tests.app.gui.driving import click, wait

SENTENCE = "Intel شركة كبيرة."


def ends_at_the_left(view):
    cursor = view.textCursor()
    cursor.setPosition(3)
    name = view.cursorRect(cursor).x()
    cursor.movePosition(QTextCursor.MoveOperation.End)
    return view.cursorRect(cursor).x() < name


def test_the_text_the_cues_box_and_the_timeline_of_a_file_that_names_no_language(
    qtbot, pane, show, monkeypatch
):
    show(SENTENCE, language=None)
    assert ends_at_the_left(pane.editor)
    click(pane, "Subtitles")
    wait(qtbot, lambda: pane.stage.desk.box.text.text)
    assert ends_at_the_left(pane.stage.desk.box.text)
    drawn, draw = [], QPainter.drawText
    monkeypatch.setattr(QPainter, "drawText", lambda *given: drawn.append(given[-1]) or draw(*given))
    pane.stage.desk.timeline.grab()
    (layout := QTextLayout(text := next(text for text in drawn if "Intel " in text))).beginLayout()
    (line := layout.createLine()).setLineWidth(500)
    assert line.cursorToX(text.index("ش") + 1)[0] < line.cursorToX(text.index("n"))[0]


def test_live_captions(qtbot):
    qtbot.addWidget(view := CaptionText())
    view.show()
    view.show_update(LiveUpdate(confirmed=(Word(f" {SENTENCE}", 0, 1),), language="ar"))
    assert ends_at_the_left(view)
