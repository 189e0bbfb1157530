"""The panel that lists a transcript's highlights with their times and notes."""

from collections.abc import Callable

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSignalBlocker,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QAction, QColor, QFocusEvent, QFont, QFontMetrics, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from stillvoice import Highlight
from stillvoice.editing.highlights import locate
from stillvoice.text.spacing import one_line
from stillvoice.text.timecodes import short_timecode
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.review.documents.shared_draft import SharedDraft
from stillvoice_app.gui.review.text_view.roster import shown_name
from stillvoice_app.gui.widgets.actions import command
from stillvoice_app.gui.widgets.basics import STRETCH, column, label, row, scaled
from stillvoice_app.gui.widgets.painted import FlatButton, directed, ink, paint_list_focus, paint_row_ground
from stillvoice_app.gui.wording import joined

Index = QModelIndex | QPersistentModelIndex

WIDTH = 260
_PAD = 10
_GAP = 3
_SHOWN_CHARACTERS = 160
_WRAPPED = Qt.TextFlag.TextWordWrap.value


def excerpt(highlight: Highlight) -> str:
    words = _shortened(highlight.text)
    # Translators: a quotation, in your language's marks.
    return tr("“{words}”", words=words) if highlight.text else tr("There are no words here.")


def _shortened(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= _SHOWN_CHARACTERS else f"{line[:_SHOWN_CHARACTERS].rstrip()}…"


class HighlightList(QFrame):
    chosen = Signal(object)
    #: With Enter or a double click.
    opened = Signal(object)

    def __init__(self, draft: SharedDraft, closing: QAction) -> None:
        super().__init__()
        self._draft, self._shown = draft, list[tuple[Highlight, str]]()
        self.setObjectName("aside")
        self.rows = rows = _Rows()
        rows.setObjectName("rows")
        rows.setAccessibleName(tr("Highlights"))
        rows.setItemDelegate(_RowPainter(rows))
        rows.setMouseTracking(True)
        rows.setResizeMode(QListWidget.ResizeMode.Adjust)
        rows.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        rows.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        rows.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        rows.itemSelectionChanged.connect(lambda: self._on_current(self.chosen.emit))
        rows.itemDoubleClicked.connect(lambda: self._on_current(self.opened.emit))
        self._hint = label(tr("Select some words and press Ctrl+Shift+H."), "muted", wrap=True)
        self._hint.setContentsMargins(_PAD, 0, _PAD, 0)
        more = FlatButton(
            "more", tip=tr("Commands for a highlight"), fill=lambda m: m.addActions(rows.actions())
        )
        close = FlatButton("close", tip=tr("Close the list of highlights"))
        close.clicked.connect(closing.trigger)
        top = row(_PAD, label(tr("Highlights"), bold=True), STRETCH, more, close, spacing=0)
        self.setLayout(column(top, self._hint, rows, spacing=2, margins=(6, 4), grow=rows))
        self.setFixedWidth(max(WIDTH, self.minimumSizeHint().width()))
        self._soon = QTimer(self, singleShot=True, interval=300)
        self._soon.timeout.connect(self._refill)
        draft.refreshed.connect(self._follow)
        self.hide()

    def add_command(self, text: str, run: Callable[[Highlight], object], *keys: str) -> None:
        """An entry of the menu, run on the current row's highlight."""
        action = command(self.rows, text, lambda: self._on_current(run), *keys)
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.setShortcutVisibleInContextMenu(True)
        self.rows.addAction(action)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.rows.setFocus()  # A focus proxy would hide the buttons above the list from the Tab key.

    def showEvent(self, event: QShowEvent) -> None:
        self._refill()

    def _follow(self) -> None:
        """At once if rows come or go. What typing changes can wait."""
        if self.isVisible() and len(self._shown) != len(self._draft.highlights):
            self._refill()
        elif self.isVisible():
            self._soon.start()

    def _on_current(self, run: Callable[[Highlight], object]) -> None:
        if self._draft.editable and 0 <= (place := self.rows.currentRow()) < len(self._draft.highlights):
            run(self._draft.highlights[place])

    def _refill(self) -> None:
        wanted = [(highlight, self._heading(highlight)) for highlight in self._draft.highlights]
        self._hint.setVisible(not wanted)
        if wanted == self._shown:
            return
        self._shown, place, scrolled = wanted, self.rows.currentRow(), self.rows.verticalScrollBar().value()
        with QSignalBlocker(self.rows):
            self.rows.clear()
            for highlight, heading in wanted:
                lines = heading, excerpt(highlight), _shortened(highlight.note)
                QListWidgetItem("\n".join(filter(None, lines)), self.rows)
            self.rows.setCurrentRow(min(place, len(wanted) - 1))
        self.rows.doItemsLayout()
        self.rows.verticalScrollBar().setValue(scrolled)

    def _heading(self, highlight: Highlight) -> str:
        names = dict.fromkeys(word.segment.speaker for word in locate(self._draft.segments, highlight))
        listed = ", ".join(shown_name(name) for name in names if name)
        return joined(short_timecode(max(0.0, highlight.start)), one_line(listed))


class _Rows(QListWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count():
            paint_list_focus(self)


class _RowPainter(QStyledItemDelegate):
    """A row's three lines of text are its heading, its words and its note. Each is wrapped."""

    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, self._parts(index)[-1][0].bottom() + _PAD)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        paint_row_ground(painter, option)
        # The lines stand on the window's side, but each runs in the direction of its own words.
        painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        side = QStyle.visualAlignment(option.direction, Qt.AlignmentFlag.AlignLeading).value
        for box, text, font, color in self._parts(index):
            place = QStyle.visualRect(option.direction, option.rect, box.translated(option.rect.topLeft()))
            painter.setFont(font)
            painter.setPen(color)
            painter.drawText(place, _WRAPPED | side, text)
        painter.restore()

    def _parts(self, index: Index) -> list[tuple[QRect, str, QFont, QColor]]:
        view, parts, top = self._view, list[tuple[QRect, str, QFont, QColor]](), _PAD - 1
        fonts = scaled(view.font(), 0.9), view.font(), view.font()
        fonts[-1].setItalic(True)
        colors = ink(view.window(), 0.66), ink(view.window()), ink(view.window(), 0.75)
        for line, font, color in zip(index.data().split("\n"), fonts, colors, strict=False):
            text = directed(line) if parts else line
            box = QRect(_PAD, top, WIDTH - 2 * _PAD - 24, 1000)
            box.setHeight(QFontMetrics(font).boundingRect(box, _WRAPPED, text).height())
            parts.append((box, text, font, color))
            top = box.bottom() + _GAP
        return parts
