import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit

from stillvoice_app.gui.sidebar.row_list import RowList
from stillvoice_app.gui.sidebar.rows import Row, button_rect
from stillvoice_app.gui.widgets.basics import column, frame


@pytest.mark.parametrize("items", [[], ["one", "two"]])
def test_a_list_shows_that_it_has_the_focus_however_it_got_it(qtbot, items):
    rows, other = RowList("Rows", lambda item: Row(item, ""), str), QLineEdit()
    qtbot.addWidget(holder := frame(column(other, rows)))
    rows.set_items(items)
    with qtbot.waitActive(holder):
        holder.show()
        holder.activateWindow()

    def is_ringed():
        return rows.viewport().grab().toImage().pixelColor(1, 20) == QApplication.palette().link().color()

    other.setFocus()
    assert not is_ringed()
    rows.setFocus()  # as F6 does, with no Tab
    assert is_ringed()
    rows.set_items(["three"])
    assert is_ringed()


@pytest.mark.parametrize("direction", [Qt.LayoutDirection.LeftToRight, Qt.LayoutDirection.RightToLeft])
def test_the_parts_of_a_row_keep_apart_in_either_direction(qtbot, request, direction):
    request.addfinalizer(lambda: QApplication.setLayoutDirection(Qt.LayoutDirection.LeftToRight))
    QApplication.setLayoutDirection(direction)
    qtbot.addWidget(rows := RowList("Rows", lambda row: row, id))
    rows.resize(240, 80)
    rows.show()

    def inked(row):
        rows.set_items([Row("", "")])
        blank = rows.viewport().grab().toImage()
        rows.set_items([row])
        image = rows.viewport().grab().toImage()
        points = ((x, y) for x in range(image.width()) for y in range(image.height()))
        return {point for point in points if image.pixel(*point) != blank.pixel(*point)}

    long = "Long words " * 9
    title = inked(Row(long, "", buttons=("none",)))
    button = button_rect(rows.visualRect(rows.rows.index(0)), 0)
    assert title and not any(button.contains(*point) for point in title)
    aside = inked(Row("", "", "CPU"))
    detail = inked(Row("", long, "CPU")) - aside
    first, second = (aside, detail) if rows.isRightToLeft() else (detail, aside)
    assert max(first)[0] < min(second)[0] and (button.left() < 120) == rows.isRightToLeft()
