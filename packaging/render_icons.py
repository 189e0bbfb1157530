"""Draws the program's icon as stillvoice.png and stillvoice.ico. Runs in the build's environment."""

import struct
import sys
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from stillvoice_app.gui.widgets.basics import APP_ICON

SIZES = (16, 24, 32, 48, 64, 256)


def png(size: int) -> bytes:
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(APP_ICON)).render(painter)
    buffer = QBuffer()
    image.save(buffer, "PNG")
    return bytes(buffer.data().data())


def ico() -> bytes:
    """Qt writes an icon of one size only."""
    directory, pictures = struct.pack("<3H", 0, 1, len(SIZES)), b""
    for size in SIZES:
        picture, offset = png(size), 6 + 16 * len(SIZES) + len(pictures)
        directory += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(picture), offset)
        pictures += picture
    return directory + pictures


if __name__ == "__main__":
    Path(sys.argv[1], "stillvoice.png").write_bytes(png(256))
    Path(sys.argv[1], "stillvoice.ico").write_bytes(ico())
