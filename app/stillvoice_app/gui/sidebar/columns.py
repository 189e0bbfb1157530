"""The sidebar beside the main area. It folds to a rail, and in a narrow window opens over the area."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from stillvoice_app.base.locale import tr
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.sidebar.column import Sidebar
from stillvoice_app.gui.widgets.actions import command
from stillvoice_app.gui.widgets.basics import row, set_kind, splitter
from stillvoice_app.gui.widgets.painted import mirrored

#: The sidebar stays beside the area while that leaves the area this much.
NARROWEST_AREA = 590
_USUAL_WIDTH = 310


class Columns(QWidget):
    def __init__(self, sidebar: Sidebar, area: QWidget, preferences: Preferences) -> None:
        super().__init__()
        self._sidebar, self._area, self._preferences = sidebar, area, preferences
        self._is_narrow = False
        #: As the user left it, whatever the window has made of it since.
        self.sidebar_width = preferences.now.sidebar_width
        self._splitter = splitter(sidebar, area, handle=1)
        self._splitter.setObjectName("columns")
        self._splitter.setChildrenCollapsible(False)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.splitterMoved.connect(self._on_dragged)
        area.setMinimumWidth(NARROWEST_AREA)
        self.setLayout(row(sidebar.rail, self._splitter, spacing=0, grow=self._splitter))
        sidebar.fold.clicked.connect(self.toggle)
        sidebar.unfold.clicked.connect(self.toggle)
        self._escape = command(sidebar, tr("Hide the sidebar of a narrow window"), self.close_drawer, "Esc")
        self._escape.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._on_focus)
        self._arrange(is_open=not preferences.now.sidebar_folded)

    def toggle(self) -> None:
        is_open, had_focus = self._sidebar.isHidden(), self._sidebar.fold.hasFocus()
        had_focus |= self._sidebar.unfold.hasFocus()
        if not self._is_narrow:
            self._preferences.update(sidebar_folded=not is_open)
        self._arrange(is_open=is_open)
        if had_focus or (is_open and self._is_narrow):
            (self._sidebar.fold if is_open else self._sidebar.unfold).setFocus()

    def reveal(self) -> None:
        if self._sidebar.isHidden():
            self.toggle()

    def close_drawer(self) -> None:
        if self._is_narrow and not self._sidebar.isHidden():
            self._arrange(is_open=False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        was_narrow, self._is_narrow = self._is_narrow, self.width() <= NARROWEST_AREA + self._usual_width()
        if self._is_narrow == was_narrow:
            self._arrange(is_open=not self._sidebar.isHidden())
        else:
            self._arrange(is_open=not (self._is_narrow or self._preferences.now.sidebar_folded))

    def _usual_width(self) -> int:
        """Longer words than the English ones need more."""
        return max(_USUAL_WIDTH, self._sidebar.minimumSizeHint().width())

    def _arrange(self, *, is_open: bool) -> None:
        sidebar, focused = self._sidebar, QApplication.focusWidget()
        if not is_open and focused and sidebar.isAncestorOf(focused):
            self._area.setFocus()
        if self._is_narrow:
            if sidebar.parent() is not self:
                sidebar.setParent(self)
            sidebar.setGeometry(mirrored(QRect(0, 0, self._usual_width(), self.height()), self))
            sidebar.raise_()
        elif sidebar.parent() is self:
            self._splitter.insertWidget(0, sidebar)
        set_kind(sidebar, "drawer" if self._is_narrow else "")
        self._escape.setEnabled(self._is_narrow)
        sidebar.setVisible(is_open)
        sidebar.rail.setVisible(self._is_narrow or not is_open)
        if is_open and not self._is_narrow:
            self._splitter.resize(self.size())
            self._splitter.setSizes([self.sidebar_width, max(1, self.width() - self.sidebar_width - 1)])

    def _on_dragged(self) -> None:
        self.sidebar_width = self._sidebar.width()

    def _on_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused and self._area.isAncestorOf(focused):
            self.close_drawer()
