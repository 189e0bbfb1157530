"""Captions in large type, in a window of their own: for a second screen, or to read from afar."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QWidget

from stillvoice_app.base.locale import tr
from stillvoice_app.desktop.keyboard import key_name
from stillvoice_app.gui.record.caption_text import CaptionText
from stillvoice_app.gui.widgets.basics import button, column, label, row

_POINTS, _SMALLEST, _LARGEST, _STEP = 36.0, 16.0, 160.0, 1.2
_PARAGRAPHS = 20


class LargeCaptions(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(tr("Captions"))
        self.text = CaptionText()
        self.text.document().setMaximumBlockCount(_PARAGRAPHS)
        self.text.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.status = label(kind="muted", wrap=True)
        controls = row(self.status, spacing=2, grow=self.status)
        for text, keys, act in (
            (tr("Smaller"), ["Ctrl+-"], lambda: self._set_size(self._points / _STEP)),
            (tr("Larger"), ["Ctrl++", "Ctrl+="], lambda: self._set_size(self._points * _STEP)),
            (tr("Full screen"), ["F11"], self._toggle_full_screen),
        ):
            controls.addWidget(button(text, act, "link", key_name(keys[0])))
            for key in keys:
                QShortcut(QKeySequence(key), self).activated.connect(act)
        self.setLayout(column(self.text, controls, margins=(28, 16)))
        self._set_size(_POINTS)
        room = self.screen().availableSize()
        self.resize(min(1000, room.width()), min(420, room.height()))

    def _set_size(self, points: float) -> None:
        self._points = min(_LARGEST, max(_SMALLEST, points))
        font = self.text.font()
        font.setPointSizeF(self._points)
        self.text.setFont(font)

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
