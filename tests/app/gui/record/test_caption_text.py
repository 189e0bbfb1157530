from PySide6.QtGui import QTextCursor

from stillvoice import LiveUpdate, Word
from stillvoice_app.gui.record.caption_text import CaptionText


def test_only_the_grey_text_is_replaced_and_markup_stays_text(qtbot):
    qtbot.addWidget(view := CaptionText())

    def is_grey(position):
        cursor = QTextCursor(view.document())
        cursor.setPosition(position)
        return cursor.charFormat().foreground().color() == view.palette().placeholderText().color()

    view.show_update(LiveUpdate(provisional=(Word(" 𠮷", 0, 1), Word(" later", 9, 10))))
    assert view.toPlainText() == "𠮷\nlater"
    view.show_update(LiveUpdate(confirmed=(Word(" <b>One", 0, 1),), provisional=(Word(" too", 1, 2),)))
    assert (view.toPlainText(), is_grey(3), is_grey(9)) == ("<b>One too", False, True)
    view.show_update(LiveUpdate(confirmed=(Word(" two.", 1, 2),)))
    assert (view.toPlainText(), is_grey(9)) == ("<b>One two.", False)
