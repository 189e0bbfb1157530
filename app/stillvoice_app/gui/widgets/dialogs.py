"""Asking the user."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QDialog, QMessageBox, QWidget

from stillvoice import StillvoiceError
from stillvoice_app.base.locale import shown, tr
from stillvoice_app.gui.widgets.basics import STRETCH, Part, button, column, label, row
from stillvoice_app.gui.widgets.wrapping import wrapping_row

#: Room for a window's title bar and edges.
_FRAME = QSize(16, 40)
_RESHAPING = QEvent.Type.Resize, QEvent.Type.LayoutRequest


class Dialog(QDialog):
    """Deletes itself when it is closed."""

    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.problem = label(kind="danger", wrap=True)
        self.problem.setParent(self)
        self.problem.hide()

    def lay_out(self, *parts: Part, spacing: int = 8) -> None:
        self.setLayout(column(*parts, spacing=spacing, margins=(20, 18)))

    def fit(self, width: int, height: int) -> None:
        """Take this size, or as much of it as the screen has."""
        self.resize(QSize(width, height).boundedTo(self.screen().availableSize() - _FRAME))

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        # Qt's own least height does not allow for the lines that wrap at this width.
        if event.type() in _RESHAPING and (layout := self.layout()):
            least = max(layout.totalMinimumSize().height(), layout.minimumHeightForWidth(self.width()))
            self.setMinimumHeight(min(least, (self.screen().availableSize() - _FRAME).height()))
        return handled

    def show_problem(self, text: str) -> None:
        self.problem.setText(shown(text))
        self.problem.show()

    def buttons(self, verb: str, *others: Part) -> QBoxLayout:
        confirming = button(verb, self.accept, "primary")
        confirming.setDefault(True)
        return wrapping_row(*others, STRETCH, row(button(tr("Cancel"), self.reject), confirming))

    def save(self) -> None:
        """Act on what was entered. A StillvoiceError is shown, and keeps the dialog open."""

    def accept(self) -> None:
        try:
            self.save()
        except StillvoiceError as error:
            self.show_problem(str(error))
        else:
            super().accept()


def message_box(parent: QWidget | None, kind: QMessageBox.Icon, title: str, text: str) -> QMessageBox:
    box = QMessageBox(kind, title, shown(text), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def confirm(parent: QWidget, verb: str, question: str, option: QCheckBox | None = None) -> bool:
    box = message_box(parent, QMessageBox.Icon.NoIcon, verb, question)
    if option:
        box.setCheckBox(option)
    yes = box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(tr("Cancel"), QMessageBox.ButtonRole.RejectRole))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is yes
