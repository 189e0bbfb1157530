"""Opening the window, or handing the files to the one that is open."""

import ctypes
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox, QSystemTrayIcon

from stillvoice import StillvoiceError
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.launch import language, logs
from stillvoice_app.gui.launch.single_instance import SingleInstance
from stillvoice_app.gui.widgets.basics import APP_ICON
from stillvoice_app.gui.widgets.dialogs import message_box
from stillvoice_app.settings import SettingsFile

_WARM_UP_MS = 300


def run(files: Sequence[str], *, in_tray: bool = False) -> int:
    """`in_tray` starts it out of sight, if dictation is on."""
    _require_display()
    application = QApplication.instance() or QApplication(sys.argv[:1])
    QApplication.setApplicationName("Stillvoice")
    QApplication.setDesktopFileName("stillvoice")
    QApplication.setWindowIcon(QIcon(str(APP_ICON)))
    if sys.platform == "win32" and not getattr(sys, "frozen", False):
        # Otherwise the taskbar shows Python's icon. A bundle's window must group with its shortcut.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("Stillvoice")
    language.speak(SettingsFile().locale())
    paths = [Path(file).absolute() for file in files]
    instance = SingleInstance()
    try:
        if not instance.claim(paths):
            return 0
        logs.start()
        # Late, so that a second launch ends quickly.
        from stillvoice_app.gui.main_window import MainWindow

        window = MainWindow()
    except StillvoiceError as error:
        instance.release()
        if QApplication.platformName() != "offscreen":
            message_box(None, QMessageBox.Icon.Critical, tr("Stillvoice can't start"), str(error)).exec()
        raise
    logs.catch_errors(window.parts.messages.warn)
    instance.received.connect(window.come_forward)
    instance.received.connect(window.adding.open_paths)
    instance.ordered.connect(window.parts.dictation.obey)
    QApplication.setQuitOnLastWindowClosed(False)
    window.ended.connect(application.quit, Qt.ConnectionType.QueuedConnection)
    if not (in_tray and window.parts.preferences.now.dictates):
        window.show()
    elif not (window.isVisible() or QSystemTrayIcon.isSystemTrayAvailable()):
        window.showMinimized()
    window.adding.open_paths(paths)
    QTimer.singleShot(_WARM_UP_MS, window, window.parts.area.warm_up)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, application.quit))
    # Python handles a signal only when it gets a turn.
    heartbeat = QTimer(window, interval=500)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    try:
        return application.exec()
    finally:
        window.shut_down()
        instance.release()


def _require_display() -> None:
    """Qt aborts the process when it finds no display."""
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(os.environ.get(name) for name in names):
        raise StillvoiceError(  # untranslated
            "There is no display for the window; use `stillvoice transcribe FILE` instead."
        )
