"""The left column: adding recordings with the choices for them, the queue, and the library."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QWidget

from stillvoice_app.base.locale import tr, trc
from stillvoice_app.desktop.keyboard import key_name
from stillvoice_app.gui.sidebar.library_panel import LibraryPanel
from stillvoice_app.gui.sidebar.queue_panel import QueuePanel
from stillvoice_app.gui.widgets.actions import command_name, with_keys
from stillvoice_app.gui.widgets.basics import STRETCH, button, column, frame, icon, label, row
from stillvoice_app.gui.widgets.painted import FlatButton, Rule
from stillvoice_app.gui.wording import language_name

# Translators: short for automatic, on a button with room for about four letters.
_DETECTED = trc("language", "Auto")


class Sidebar(QFrame):
    def __init__(self, choices: QWidget, queue: QueuePanel, library: LibraryPanel) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.menu = QMenu(self)
        self.fold = FlatButton("sidebar", tip=with_keys(tr("Hide the sidebar"), "Ctrl+B"))
        self.unfold = FlatButton("sidebar", tip=with_keys(tr("Show the sidebar"), "Ctrl+B"))
        self._menu_buttons = FlatButton("menu", tip=tr("Main menu")), FlatButton("menu", tip=tr("Main menu"))
        for widget in self._menu_buttons:
            widget.setMenu(self.menu)
        #: On the rail, it says whether the language is detected. The English word sets the rail's width.
        self.language = FlatButton(text="Auto")  # untranslated
        #: On the rail, it shows that a recording is going on.
        self.recording = label(kind="danger", scale=0.85, bold=True, shrinks=True)
        self.recording.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.language.setFixedWidth(self.language.sizeHint().width())
        # Frames, so that Tab comes to their buttons in this order, though these are added later.
        self._sources, self._tools, self._rail_sources = row(), row(spacing=0), column(spacing=4)
        top = row(self.fold, STRETCH, frame(self._tools), self._menu_buttons[0], spacing=0)
        parts = top, frame(self._sources), choices, 2, Rule(), 2, queue, library
        self.setLayout(column(*parts, spacing=6, margins=(8, 7), grow=library))
        self.installEventFilter(queue)
        rail = (
            self.unfold,
            frame(self._rail_sources),
            self.language,
            self.recording,
            STRETCH,
            self._menu_buttons[1],
        )
        #: What is left of the sidebar when it is folded away.
        self.rail = frame(column(*rail, spacing=4, margins=(1, 7)), "rail")
        for part in (self.unfold, self.recording, self._menu_buttons[1]):
            part.setFixedWidth(self.language.width())

    def add_source(self, action: QAction, icon_name: str) -> QPushButton:
        """A button for a way of getting audio in."""
        name = command_name(action)
        widget = button(f" {name}", action.trigger, tip=key_name(action.shortcut()))
        widget.setIcon(icon(icon_name))
        widget.setAccessibleName(name)
        # Sharing the room equally would cut the longer text; a sidebar can't be narrower than they need.
        self._sources.addWidget(widget, widget.sizeHint().width())
        self._rail_sources.addWidget(small := FlatButton(icon_name, action))
        small.setFixedWidth(self.language.width())
        return widget

    def add_tool(self, action: QAction, icon_name: str) -> None:
        name = command_name(action)
        self._tools.addWidget(widget := FlatButton(icon_name, text=name, tip=action.toolTip(), shrinks=True))
        widget.clicked.connect(action.trigger)

    def show_language(self, code: str | None) -> None:
        chosen = tr("New recordings are in {language}", language=language_name(code))
        about = chosen if code else tr("The language is detected")
        self.language.setText(code.upper() if code else _DETECTED)
        self.language.setToolTip(about)
        self.language.setAccessibleName(about)

    def show_menu(self) -> None:
        self._menu_buttons[self.isHidden()].showMenu()
