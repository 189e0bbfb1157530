"""The first thing a user sees: somewhere to drop recordings, or the step that must come before that."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtSvgWidgets import QSvgWidget
from PySide6.QtWidgets import QWidget

from stillvoice_app.base.locale import tr
from stillvoice_app.gui.widgets.basics import APP_ICON, STRETCH, button, column, frame, label, row

_WIDTH = 530


class Welcome(QWidget):
    files_wanted = Signal()
    folder_wanted = Signal()
    sample_wanted = Signal()

    def __init__(self, step: QWidget) -> None:
        super().__init__()
        logo = QSvgWidget(str(APP_ICON))
        logo.setMaximumSize(72, 72)  # It gives way on a small screen.
        logo.renderer().setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)
        title = label(tr("Drop recordings here"), scale=2, bold=True)
        detail = label(tr("Audio, video or whole folders. Nothing leaves this computer."), "muted", scale=1.1)
        for text in (title, detail):
            text.setWordWrap(True)
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.choose_files = button(tr("Choose files…"), self.files_wanted.emit, "primary")
        self.sample = button(tr("Try a sample"), self.sample_wanted.emit, "link")
        choose_folder = button(tr("Choose a folder…"), self.folder_wanted.emit)
        ways = row(STRETCH, self.choose_files, choose_folder, STRETCH), 4, row(STRETCH, self.sample, STRETCH)
        self._step, self._invitation = step, frame(column(title, detail, 16, *ways))
        middle = frame(column(row(STRETCH, logo, STRETCH), 10, self._invitation, step))
        middle.setFixedWidth(_WIDTH)
        area = frame(column(STRETCH, row(STRETCH, middle, STRETCH), 40, STRETCH, margins=(8, 8)), "dropArea")
        self.setLayout(column(area, margins=(12, 12)))
        self.show_step(False)

    def show_step(self, shown: bool) -> None:
        self._step.setVisible(shown)
        self._invitation.setVisible(not shown)
        self.setFocusProxy(self._step if shown else self.choose_files)
