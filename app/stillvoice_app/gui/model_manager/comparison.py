"""A small table of what models cost and gain on this computer."""

from PySide6.QtWidgets import QGridLayout, QWidget

from stillvoice_app.base import model_costs
from stillvoice_app.gui.widgets.basics import column, label
from stillvoice_models.store.catalogue import ModelEntry


class Comparison(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._cells: list[tuple[str, ...]] = []
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(24)
        self._grid.setVerticalSpacing(3)
        caveat = label(model_costs.CAVEAT, "muted", scale=0.92, wrap=True)
        self.setLayout(column(self._grid, caveat, spacing=6, margins=(0, 6)))

    def show_models(self, entries: list[ModelEntry], speed: float) -> None:
        cells = model_costs.comparison(entries, speed)
        self.setVisible(len(cells) > 1)
        if cells == self._cells:
            return
        self._cells = cells
        while (item := self._grid.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        for y, texts in enumerate(cells):
            for x, text in enumerate(texts):
                cell = label(text, bold=not x) if y else label(text, "muted", scale=0.92)
                cell.setAccessibleName(f"{cells[0][x]}: {text}" if y else text)
                self._grid.addWidget(cell, y, x)
        self._grid.setColumnStretch(len(cells[0]), 1)
