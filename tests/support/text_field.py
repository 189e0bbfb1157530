"""Another program: a window with a text field, which answers orders on standard input with a line of JSON."""

import json
import sys
import time

from PySide6.QtCore import QMimeData, QSocketNotifier
from PySide6.QtGui import QClipboard, QImage
from PySide6.QtWidgets import QApplication, QPlainTextEdit


class Field(QPlainTextEdit):
    changed_at = None

    def insertFromMimeData(self, source):
        super().insertFromMimeData(source)
        self.changed_at = time.time()

    def state(self):
        modifiers = QApplication.queryKeyboardModifiers().value
        return {
            "text": self.toPlainText(),
            "at": self.changed_at,
            "modifiers": modifiers,
            "window": self.winId(),
        }

    def copy_things(self):
        things, image = QMimeData(), QImage(3, 2, QImage.Format.Format_RGB32)
        image.fill(0x123456)
        things.setText("Größe\n田")
        things.setHtml("<b>Size</b>")
        things.setImageData(image)
        things.setData("application/x-cells", b"\0\1\2")
        QApplication.clipboard().setMimeData(things)
        QApplication.clipboard().setText("selected", QClipboard.Mode.Selection)

    def clipboard(self):
        things = QApplication.clipboard().mimeData()
        return [
            things.text(),
            things.html(),
            things.hasImage() and QApplication.clipboard().image().pixel(2, 1),
            bytes(things.data("application/x-cells").data()).hex(),
            QApplication.clipboard().text(QClipboard.Mode.Selection),
        ]

    def refuse(self):
        self.setReadOnly(True)

    def obey(self):
        if not (order := sys.stdin.readline().strip()):
            QApplication.exit()
        else:
            print(json.dumps(getattr(self, order)()), flush=True)


if __name__ == "__main__":
    application, field = QApplication([]), Field()
    field.show()
    orders = QSocketNotifier(0, QSocketNotifier.Type.Read)
    orders.activated.connect(field.obey)
    application.exec()
