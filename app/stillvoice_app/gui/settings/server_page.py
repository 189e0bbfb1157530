"""The page of Settings that lets other programs use Stillvoice."""

from functools import partial

from PySide6.QtWidgets import QApplication, QLineEdit, QSpinBox, QWidget

from stillvoice import StillvoiceError
from stillvoice_app.base.address import MAX_PORT, server_address
from stillvoice_app.base.locale import shown, tr, trc
from stillvoice_app.gui.widgets.basics import STRETCH, button, column, field, form_layout, label, row
from stillvoice_app.gui.widgets.wrapping import CheckBox
from stillvoice_app.server.key import stored_key
from stillvoice_app.settings import Settings

_HINT = tr(
    "While Stillvoice runs, programs on this computer that speak OpenAI's interface, such as Buzz and "
    "Subtitle Edit, can use the model that you have chosen. Save, then give them this address and key."
)


class ServerPage(QWidget):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.switch = CheckBox(tr("Let other programs transcribe with Stillvoice"))
        self.port = QSpinBox(minimum=1, maximum=MAX_PORT, value=settings.server_port)
        self.port.setAccessibleName(tr("Port"))
        self.address, self.key = (
            field(tr("Address")),
            field(trc("password", "Key"), tr("Made when you switch this on")),
        )
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self._problem = label(kind="danger", wrap=True)
        self._details = QWidget()
        self._details.setLayout(form := form_layout(14))
        form.setContentsMargins(0, 10, 0, 0)
        form.addRow(label(tr("Port")), row(self.port, STRETCH))
        for box, spoken in (self.address, tr("Copy the address")), (self.key, tr("Copy the key")):
            box.setReadOnly(True)
            copy = button(tr("Copy"), partial(_copy, box))
            copy.setAccessibleName(spoken)
            form.addRow(label(box.accessibleName()), row(box, copy))
        hint = label(_HINT, "muted", scale=0.92, wrap=True)
        self.setLayout(column(self.switch, hint, self._details, self._problem, STRETCH, margins=(0, 18)))
        self.switch.setChecked(settings.serves)
        self.switch.toggled.connect(self._refresh)
        self.port.valueChanged.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._details.setEnabled(self.switch.isChecked())
        self.address.setText(server_address(self.port.value()))
        self._problem.clear()
        try:
            if self.switch.isChecked():
                self.key.setText(stored_key())
                self.key.setCursorPosition(0)
        except StillvoiceError as error:
            self._problem.setText(shown(error))


def _copy(box: QLineEdit) -> None:
    QApplication.clipboard().setText(box.text())
