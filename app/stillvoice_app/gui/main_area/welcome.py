"""The first thing a user sees: somewhere to drop recordings."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtSvgWidgets import QSvgWidget
from PySide6.QtWidgets import QWidget

from stillvoice_app.gui.widgets.basics import APP_ICON, STRETCH, button, column, frame, label, row


class Welcome(QWidget):
    files_wanted = Signal()
    folder_wanted = Signal()
    sample_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        logo = QSvgWidget(str(APP_ICON))
        logo.setMaximumSize(88, 88)  # It gives way on a small screen, under the first run's card.
        logo.renderer().setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)
        title = label("Drop recordings here", scale=2, bold=True)
        detail = label("Audio, video or whole folders. Nothing leaves this computer.", "muted", scale=1.1)
        for text in (title, detail):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.choose_files = button("Choose files…", self.files_wanted.emit, "primary")
        self.sample = button("Try a sample", self.sample_wanted.emit, "link")
        choose_folder = button("Choose a folder…", self.folder_wanted.emit)
        invitation = row(STRETCH, logo, STRETCH), 10, title, detail
        ways = row(STRETCH, self.choose_files, choose_folder, STRETCH), 4, row(STRETCH, self.sample, STRETCH)
        area = frame(column(STRETCH, *invitation, 16, *ways, STRETCH, margins=(16, 16)), "dropArea")
        self.setLayout(column(area, margins=(16, 16)))
