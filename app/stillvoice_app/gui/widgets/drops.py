"""Files dropped anywhere on a window."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from stillvoice_app.gui.widgets.basics import label

_DRAGGING = (QEvent.Type.DragEnter, QEvent.Type.DragMove)


class DropCatcher(QObject):
    dropped = Signal(object)

    def __init__(self, window: QWidget, invitation: str) -> None:
        super().__init__(window)
        self._window = window
        self.overlay = label(invitation, scale=1.8, bold=True, wrap=True)
        self.overlay.setParent(window)
        self.overlay.setObjectName("dropOverlay")
        self.overlay.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.overlay.hide()
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Show and watched.isWidgetType():
            # The native window sees a drag before any text field, which would paste the file's name.
            self._window.windowHandle().installEventFilter(self)
        elif kind == QEvent.Type.DragLeave:
            self.overlay.hide()
        elif isinstance(event, QDropEvent) and (paths := _paths(event)):
            # Never a move, after which the sender would delete the recording.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.overlay.setGeometry(self._window.rect())
            self.overlay.raise_()
            self.overlay.setVisible(kind in _DRAGGING)
            if kind == QEvent.Type.Drop:
                self.dropped.emit(paths)
            return True
        return False


def _paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
