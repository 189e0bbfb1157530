"""Words that flow like text, each with a box to tick."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

#: With its margins. Qt's own size for an item leaves out those of the style sheet.
_BOX_WIDTH = 44


class TickList(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setObjectName("ticks")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)

    def show_items(self, items: Iterable[tuple[str, bool]]) -> None:
        """Each is a text, and whether it is ticked."""
        row, metrics = self.currentRow(), self.fontMetrics()
        self.clear()
        for text, ticked in items:
            item = QListWidgetItem(text)
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
            item.setSizeHint(QSize(metrics.horizontalAdvance(text) + _BOX_WIDTH, metrics.height() + 8))
            self.addItem(item)
        self.setCurrentRow(min(row, self.count() - 1))

    def ticked(self) -> list[int]:
        return [row for row in range(self.count()) if self.item(row).checkState() == Qt.CheckState.Checked]
