"""Putting the files of one recording in order, and joining them."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from stillvoice import StillvoiceError, join_recordings
from stillvoice.audio.folders import in_natural_order
from stillvoice_app.base.background import Background
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.widgets.basics import button, label
from stillvoice_app.gui.widgets.dialogs import Dialog

_INDEX = Qt.ItemDataRole.UserRole
_ADVICE = tr("These files will play one after another, as one recording. They are not changed or copied.")


class JoinDialog(Dialog):
    #: The path that stands for the whole recording, and the files that are in it.
    joined = Signal(object, object)

    def __init__(self, files: Iterable[Path], parent: QWidget) -> None:
        super().__init__(tr("Join into one recording"), parent)
        self._files = in_natural_order(files)
        self._background = Background(self)
        self._status = label(_ADVICE, wrap=True)
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Parts, in order"))
        self.list.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # Mirrored, a path loses its order.
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        one_folder = len({file.parent for file in self._files}) == 1
        for index, file in enumerate(self._files):
            item = QListWidgetItem(file.name if one_folder else str(file), self.list)
            item.setData(_INDEX, index)
        self.list.setCurrentRow(0)
        tools = (
            button(tr("Move &up"), lambda: self._move(-1)),
            button(tr("Move &down"), lambda: self._move(1)),
            button(tr("&Leave out"), lambda: self.list.takeItem(self.list.currentRow())),
        )
        # Translators: a verb, on a button.
        buttons = self.buttons(tr("Join"), *tools)
        self.lay_out(self._status, self.list, self.problem, buttons, spacing=12)
        self.finished.connect(self._background.abandon)

    def accept(self) -> None:
        if not self._background.busy:
            files = [self._files[self.list.item(row).data(_INDEX)] for row in range(self.list.count())]
            self._status.setText(tr("Measuring the files…"))
            self._background.run(partial(join_recordings, files), partial(self._done, files), self._failed)

    def _done(self, files: list[Path], recording: Path) -> None:
        self.done(QDialog.DialogCode.Accepted)
        self.joined.emit(recording, files)

    def _failed(self, error: StillvoiceError) -> None:
        self._status.setText(_ADVICE)
        self.show_problem(str(error))

    def _move(self, places: int) -> None:
        row = self.list.currentRow()
        if row >= 0 and 0 <= row + places < self.list.count():
            self.list.insertItem(row + places, self.list.takeItem(row))
            self.list.setCurrentRow(row + places)
