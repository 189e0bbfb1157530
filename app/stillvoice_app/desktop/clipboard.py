"""Lends the clipboard to a text, and notices when a program takes that text."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QMetaType, QMimeData
from PySide6.QtGui import QClipboard, QGuiApplication

#: These ask clipboard histories, and Windows' cloud clipboard, to leave a text alone.
_PRIVATE = {
    "x-kde-passwordManagerHint": b"secret",
    'application/x-qt-windows-mime;value="ExcludeClipboardContentFromMonitorProcessing"': bytes(4),
    'application/x-qt-windows-mime;value="CanIncludeInClipboardHistory"': bytes(4),
    'application/x-qt-windows-mime;value="CanUploadToCloudClipboard"': bytes(4),
}
_IMAGE = "application/x-qt-image"
_KEPT_IMAGES = ("image/png", "image/svg+xml")


class Loan:
    """On X11 it also takes the selection, from which terminals paste."""

    def __init__(self, text: str, on_read: Callable[[], None]) -> None:
        clipboard = QGuiApplication.clipboard()
        modes = [QClipboard.Mode.Clipboard, *[QClipboard.Mode.Selection] * clipboard.supportsSelection()]
        self._before = {mode: _copy_of(clipboard.mimeData(mode)) for mode in modes}
        for mode in modes:
            clipboard.setMimeData(_Watched(text, on_read), mode)

    def give_back(self) -> None:
        """What the user has copied meanwhile stays."""
        clipboard = QGuiApplication.clipboard()
        for mode, before in self._before.items():
            if not isinstance(clipboard.mimeData(mode), _Watched):
                continue
            if before.formats():
                clipboard.setMimeData(before, mode)
            else:
                clipboard.clear(mode)


class _Watched(QMimeData):
    def __init__(self, text: str, on_read: Callable[[], None]) -> None:
        super().__init__()
        self._on_read = on_read
        self.setText(text)
        for kind, value in _PRIVATE.items():
            self.setData(kind, value)

    def retrieveData(self, kind: str, wanted: QMetaType | QMetaType.Type) -> Any:
        if kind.startswith("text/plain"):
            self._on_read()
        return super().retrieveData(kind, wanted)


def _copy_of(source: QMimeData | None) -> QMimeData:
    copy = QMimeData()
    for kind in source.formats() if source else ():
        assert source
        # X11 lists its protocol's own words among the formats, and asking for one may delete the content.
        is_content = "/" in kind or kind in _PRIVATE
        if kind == _IMAGE:
            copy.setImageData(source.imageData())
        elif kind == "text/plain":
            copy.setText(source.text())
        # The other kinds of image are made again from that one.
        elif is_content and (kind in _KEPT_IMAGES or not kind.startswith("image/")):
            copy.setData(kind, source.data(kind))
    return copy
