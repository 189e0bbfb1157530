"""The left column: ways to add work, the queue, and the library."""

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QMenu, QPushButton

from stillvoice_app.gui.sidebar.library_panel import LibraryPanel
from stillvoice_app.gui.sidebar.queue_panel import QueuePanel
from stillvoice_app.gui.widgets.basics import STRETCH, button, column, icon, row
from stillvoice_app.gui.widgets.painted import FlatButton


class Sidebar(QFrame):
    def __init__(self, queue: QueuePanel, library: LibraryPanel) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.menu_button = FlatButton("menu", tip="Main menu")
        self.menu = QMenu(self)
        self.menu_button.setMenu(self.menu)
        self._sources, self._footer = row(), row(spacing=2)
        top, bottom = row(self._sources, self.menu_button), row(self._footer, STRETCH)
        self.setLayout(column(top, 4, queue, library, bottom, margins=(10, 10), grow=library))

    def add_source(self, action: QAction, icon_name: str) -> QPushButton:
        """A button at the top for a way of getting audio in. The first is the main one."""
        widget = _button_for(action, icon_name, "" if self._sources.count() else "primary")
        # Sharing the room equally would cut the longer text; a sidebar can't be narrower than they need.
        self._sources.addWidget(widget, widget.sizeHint().width())
        return widget

    def add_footer(self, action: QAction, icon_name: str) -> None:
        self._footer.addWidget(_button_for(action, icon_name, "flat"))


def _button_for(action: QAction, icon_name: str, kind: str) -> QPushButton:
    name = action.iconText().rstrip("…")
    widget = button(
        f" {name}", action.trigger, kind, action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    )
    widget.setIcon(icon(icon_name))
    widget.setAccessibleName(name)
    return widget
