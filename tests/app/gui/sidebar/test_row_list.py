import pytest
from PySide6.QtWidgets import QApplication, QLineEdit

from stillvoice_app.gui.sidebar.row_list import RowList
from stillvoice_app.gui.sidebar.rows import Row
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
