"""Confirmed words, then provisional ones in grey."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QResizeEvent, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QTextEdit

from stillvoice import LiveUpdate, Word
from stillvoice.words.segments import sentences
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.widgets.basics import scaled
from stillvoice_app.gui.wording import RIGHT_TO_LEFT

_PARAGRAPH_PAUSE = 2.0
#: A paragraph this long ends with its sentence, and one twice as long anyway.
_PARAGRAPH_CHARACTERS = 400
_LINE_PERCENT = 125


class CaptionText(QTextEdit):
    _provisional: tuple[Word, ...] = ()
    _language: str | None = None

    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False, tabChangesFocus=True)
        self.setAccessibleName(tr("Captions"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFont(scaled(self.font(), 1.3))
        self._last: Word | None = None
        #: The length of the grey text, as Qt counts it.
        self._grey = 0
        self._following = True
        bar = self.verticalScrollBar()
        bar.valueChanged.connect(self._on_scrolled)
        bar.rangeChanged.connect(self._follow)

    def reset(self) -> None:
        self.clear()
        self._last, self._provisional, self._grey, self._following = None, (), 0, True

    def show_update(self, update: LiveUpdate) -> None:
        self._language = update.language or self._language
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.setPosition(cursor.position() - self._grey, QTextCursor.MoveMode.KeepAnchor)
        cursor.removeSelectedText()
        for word in update.confirmed:
            self._write(cursor, word, self._last, QTextCharFormat())
            self._last = word
        grey, start, before = QTextCharFormat(), cursor.position(), self._last
        grey.setForeground(self.palette().placeholderText())
        for word in update.provisional:
            self._write(cursor, word, before, grey)
            before = word
        self._provisional, self._grey = update.provisional, cursor.position() - start
        cursor.endEditBlock()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._provisional:
            self.show_update(LiveUpdate(provisional=self._provisional))

    def resizeEvent(self, event: QResizeEvent) -> None:
        following = self._following
        super().resizeEvent(event)
        self._following = following
        self._follow()

    def _write(self, cursor: QTextCursor, word: Word, before: Word | None, look: QTextCharFormat) -> None:
        if before and _starts_paragraph(before, word, cursor.block().length()):
            cursor.insertBlock()
        if cursor.atBlockStart():
            paragraph = QTextBlockFormat()
            paragraph.setBottomMargin(12)
            if self._language in RIGHT_TO_LEFT:  # also if it opens with a Latin name
                paragraph.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
            paragraph.setLineHeight(_LINE_PERCENT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
            cursor.setBlockFormat(paragraph)
        cursor.insertText(word.word.lstrip() if cursor.atBlockStart() else word.word, look)

    def _on_scrolled(self, value: int) -> None:
        """Someone who scrolls back to read is left there."""
        self._following = value >= self.verticalScrollBar().maximum()

    def _follow(self) -> None:
        if self._following:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())


def _starts_paragraph(before: Word, word: Word, length: int) -> bool:
    if word.start - before.end >= _PARAGRAPH_PAUSE or length > 2 * _PARAGRAPH_CHARACTERS:
        return True
    return length > _PARAGRAPH_CHARACTERS and len(list(sentences([before, word]))) > 1
