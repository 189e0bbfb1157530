"""Where the chosen cue's times and text are typed."""

from functools import partial

from PySide6.QtCore import QEvent, QMimeData, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QTextCursor, QTextOption
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from stillvoice.cues.cue import Cue
from stillvoice.editing.subtitles.parts import letter_ends
from stillvoice.editing.text import from_utf16, to_utf16
from stillvoice.text.scripts import is_right_to_left
from stillvoice_app.base.locale import tr, trc
from stillvoice_app.gui.review.subtitles.cue_list import cue_time
from stillvoice_app.gui.widgets.basics import column, field, row
from stillvoice_app.gui.widgets.painted import QuietLabel, Rule

_Key = QKeySequence.StandardKey


class CueText(QPlainTextEdit):
    left = Signal()
    escaped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("cueText")
        self.setAccessibleName(tr("The cue's text"))
        self.setAccessibleDescription(tr("Enter breaks the line. Escape returns to the list."))
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)
        self.document().contentsChanged.connect(self._set_direction)
        self._set_direction()

    @property
    def text(self) -> str:
        """Unlike `toPlainText`, it keeps no-break spaces."""
        return self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")

    @property
    def selected(self) -> tuple[int, int]:
        cursor, text = self.textCursor(), self.text
        return from_utf16(text, cursor.selectionStart()), from_utf16(text, cursor.selectionEnd())

    def select(self, first: int, last: int) -> None:
        cursor, text = self.textCursor(), self.text
        cursor.setPosition(to_utf16(text, min(first, len(text))))
        cursor.setPosition(to_utf16(text, min(last, len(text))), QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)

    def show_text(self, text: str) -> None:
        """The caret goes to the end, unless only spaces and line breaks have changed."""
        if text != (was := self.text):
            caret = _same_place(was, self.selected[0], text)
            with QSignalBlocker(self):
                self.setPlainText(text)
            self.select(caret, caret)

    def _set_direction(self) -> None:
        option, directions = QTextOption(Qt.AlignmentFlag.AlignHCenter), Qt.LayoutDirection
        option.setTextDirection(
            directions.RightToLeft if is_right_to_left(self.text) else directions.LeftToRight
        )
        was = self.document().defaultTextOption()
        if (was.alignment(), was.textDirection()) != (option.alignment(), option.textDirection()):
            self.document().setDefaultTextOption(option)

    def event(self, event: QEvent) -> bool:
        # The window's commands undo, since there is one history. Ctrl+K and Ctrl+U are theirs on Linux too.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            erasing = _Key.DeleteEndOfLine, _Key.DeleteCompleteLine
            if any(map(event.matches, (_Key.Undo, _Key.Redo, *erasing))):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.textCursor().insertText("\n".join(source.text().splitlines()))


class CueBox(QWidget):
    #: Whether it is the start, and what was typed.
    time_typed = Signal(bool, str)

    def __init__(self) -> None:
        super().__init__()
        self.start, self.end = field(trc("of a cue", "Start")), field(trc("of a cue", "End"))
        self.text, self.remark = CueText(), QuietLabel()
        self.start.setToolTip(tr("Start: type a time such as 1:02.5, and press Enter"))
        self.end.setToolTip(tr("End: type a time such as 1:02.5, and press Enter"))
        for time in (self.start, self.end):
            time.setFixedWidth(self.fontMetrics().horizontalAdvance("00:00:00.000") + 24)
            time.setAcceptDrops(False)
            time.editingFinished.connect(partial(self._time_finished, time))
        self.text.setFixedHeight(2 * self.start.sizeHint().height() + 12)
        fields = row(column(self.start, self.end, spacing=4), self.text, grow=self.text)
        self.setLayout(
            column(Rule(), column(fields, self.remark, spacing=4, margins=(12, 8, 12, 6)), spacing=0)
        )

    def show_cue(self, cue: Cue | None, remark: str) -> None:
        self.start.setText(cue_time(cue.start) if cue else "")
        self.end.setText(cue_time(cue.end) if cue else "")
        self.remark.setText(remark)
        self.remark.setToolTip(remark)
        for part in (self.start, self.end, self.text):
            if part.isReadOnly() != (cue is None):
                part.setReadOnly(cue is None)

    def _time_finished(self, time: QLineEdit) -> None:
        if time.isModified():
            time.setModified(False)
            self.time_typed.emit(time is self.start, time.text())


def _same_place(old: str, caret: int, new: str) -> int:
    if "".join(old.split()) != "".join(new.split()):
        return len(new)
    ends, passed = letter_ends(new), len(letter_ends(old[:caret])) - 1
    opens_word = old[caret - 1 : caret].isspace() and passed + 1 < len(ends)
    return ends[passed + 1] - 1 if opens_word else ends[passed]
