"""A list of `Row`s that keeps its selection as its items change."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import QAction, QContextMenuEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QListView

from stillvoice_app.gui.sidebar.rows import Row, RowModel, RowPainter, button_rect
from stillvoice_app.gui.widgets.actions import command, pop_up
from stillvoice_app.gui.widgets.painted import paint_list_focus


class RowList(QListView):
    #: The user went to an item, by mouse or keyboard.
    chosen = Signal(object)
    #: The user settled on one item, with a click or Enter.
    picked = Signal()
    #: An item, and the icon name of its button.
    button_clicked = Signal(object, str)

    def __init__(
        self,
        name: str,
        describe: Callable[[Any], Row],
        key: Callable[[Any], Hashable],
        *,
        detail_lines: int = 1,
        bars: bool = False,
    ) -> None:
        super().__init__()
        self.setObjectName("rows")
        self.setAccessibleName(name)
        self.rows = RowModel(describe, self)
        self._key = key
        self._quiet = False
        self.setModel(self.rows)
        self.setItemDelegate(RowPainter(self.rows, self, detail_lines=detail_lines, bars=bars))
        self.setUniformItemSizes(True)
        self.setMinimumHeight(self.fontMetrics().height())
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selectionModel().selectionChanged.connect(self._on_selection)
        # The ring around the whole list must not scroll with the rows, or outstay them.
        self.verticalScrollBar().valueChanged.connect(lambda: self.viewport().update())
        self.selectionModel().currentChanged.connect(lambda: self.viewport().update())
        self.activated.connect(lambda index: self.chosen.emit(self.rows.items[index.row()]))
        self.activated.connect(self.picked)

    def selected(self) -> list[Any]:
        rows = (
            row
            for span in self.selectionModel().selection().toList()
            for row in range(span.top(), span.bottom() + 1)
        )
        return [self.rows.items[row] for row in sorted(rows)]

    def set_items(self, items: Sequence[Any]) -> None:
        if list(map(self._key, items)) == list(map(self._key, self.rows.items)):
            self.rows.items = list(items)
            self.viewport().update()
            return
        keys, scrolled = [self._key(item) for item in self.selected()], self.verticalScrollBar().value()
        self.rows.beginResetModel()
        self.rows.items = list(items)
        self.rows.endResetModel()
        self.mark(*keys)
        self.verticalScrollBar().setValue(scrolled)

    def mark(self, *keys: Hashable) -> None:
        """Select these items and no others, without `chosen`."""
        wanted, selection = set(keys), QItemSelection()
        for number, item in enumerate(self.rows.items if keys else ()):
            if self._key(item) in wanted:
                selection.select(self.rows.index(number), self.rows.index(number))
        self._quiet = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if not selection.isEmpty():
            self.selectionModel().setCurrentIndex(
                selection.first().topLeft(), QItemSelectionModel.SelectionFlag.NoUpdate
            )
        self._quiet = False

    def add_command(self, text: str, keys: str, run: Callable[[list[Any]], object]) -> QAction:
        """An entry of the context menu, run on the selected items."""
        action = command(
            self, text, lambda: run(items) if (items := self.selected()) else None, *filter(None, [keys])
        )
        self.addAction(action)
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.setShortcutVisibleInContextMenu(True)
        return action

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        paint_list_focus(self)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.actions() and self.selected():
            enabled = [action for action in self.actions() if action.isEnabled()]
            pop_up(self, lambda menu: menu.addActions(enabled), event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        hit = self._button_at(event.position().toPoint())
        if hit and event.button() == Qt.MouseButton.LeftButton:
            self.button_clicked.emit(*hit)
        else:
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        is_plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        if is_plain and self.indexAt(point).isValid() and not self._button_at(point):
            self.picked.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # A second click on Cancel would land on Remove.
        if not self._button_at(event.position().toPoint()):
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self._button_at(event.position().toPoint())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def _button_at(self, point: QPoint) -> tuple[Any, str] | None:
        index = self.indexAt(point)
        if index.isValid():
            item = self.rows.items[index.row()]
            for number, name in enumerate(self.rows.describe(item).buttons):
                if button_rect(self.visualRect(index), number).contains(point):
                    return item, name
        return None

    def _on_selection(self) -> None:
        if not self._quiet and len(items := self.selected()) == 1:
            self.chosen.emit(items[0])
