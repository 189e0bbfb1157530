"""Dictation, as the rest of the window sees it. Nothing of it loads until it is switched on."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon

from stillvoice import StillvoiceError, Transcript
from stillvoice.library import Library, folders
from stillvoice_app.base.hotkey import Hotkey
from stillvoice_app.base.locale import tr
from stillvoice_app.desktop.keyboard import Keyboard, hotkey_label
from stillvoice_app.desktop.platforms import open_keyboard
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.messages import Kind, Message, Messages

if TYPE_CHECKING:
    from stillvoice_app.gui.dictation.dictator import Dictator
    from stillvoice_app.gui.dictation.listener import Speech

# Translators: the name of a folder in the library.
HISTORY_FOLDER = tr("Dictations")
#: A hotkey that could not be had is tried again this often.
RETRY_MS = 5000
#: Is given a problem and a text, of which one at most is not empty. It says whether anybody still listens.
Answer = Callable[[str, str], bool]
_OFF = "Dictation is off; switch it on in the window's Settings, under Dictation."  # untranslated


class Dictation(QObject):
    #: The history has a new entry.
    stored = Signal()
    window_wanted = Signal()
    settings_wanted = Signal()
    quit_wanted = Signal()

    def __init__(
        self, library: Library, preferences: Preferences, messages: Messages, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._library, self._preferences, self._messages = library, preferences, messages
        self.dictator: Dictator | None = None
        self.tray: QSystemTrayIcon | None = None
        self._key: str | None = None
        self._retry: QTimer | None = None
        #: The dictation that the last order began.
        self._ordered: Speech | None = None

    @property
    def stays_in_tray(self) -> bool:
        """Without a tray, a hidden window could not be found again."""
        wanted = self.tray is not None and self._preferences.now.stays_in_tray
        return wanted and QSystemTrayIcon.isSystemTrayAvailable()

    def follow(self) -> None:
        settings = self._preferences.now
        if (key := settings.dictation_key if settings.dictates else None) != self._key:
            self.close()
            self._key = key
            if key:
                self._open(Hotkey.parse(key))

    def obey(self, order: str, answer: Answer) -> None:
        """An order of `stillvoice dictate`: "toggle", "print", which also toggles, or "cancel"."""
        ordered, self._ordered = self._ordered, None
        if self.dictator is None:
            answer(_OFF, "")
        elif order == "cancel":
            self.dictator.listener.cancel()
            answer("", "")
        elif order == "print" and self.dictator.listener.listening:
            self.dictator.toggle(answer)
        elif order == "print" and ordered and ordered.problem:
            # This order was meant to end it, and must not begin another.
            answer(ordered.problem, "")
        else:
            answer(self.dictator.toggle(), "")
            if self.dictator.listener.listening:
                self._ordered = self.dictator.listener.speech

    def close(self) -> None:
        self._messages.keep(self)
        self._stop_retrying()
        if self.dictator and self.tray:
            self.dictator.close()
            self.dictator.deleteLater()
            self.tray.hide()
            self.tray.deleteLater()
        self.dictator = self.tray = self._key = self._ordered = None

    def _open(self, hotkey: Hotkey) -> None:
        try:
            from stillvoice_app.gui.dictation.dictator import Dictator
        except ImportError as error:
            # Raising here would stop the window, and with it Settings, from opening at the next launch.
            self._warn(
                tr("Dictation is unavailable ({reason}); install the missing system library.", reason=error)
            )
            return
        problem = ""
        try:
            keyboard = open_keyboard(hotkey)
        except StillvoiceError as error:
            keyboard, problem = open_keyboard(None), str(error)
        self.dictator = dictator = Dictator(keyboard, self._preferences, self._messages, self)
        dictator.dictated.connect(self._keep)
        self._menu = menu = QMenu()
        menu.addAction(tr("&Open Stillvoice"), self.window_wanted.emit)
        copy = menu.addAction(tr("&Copy the last dictation"))
        copy.triggered.connect(lambda: QApplication.clipboard().setText(dictator.last_text))
        menu.aboutToShow.connect(lambda: copy.setEnabled(bool(dictator.last_text)))
        menu.addAction(tr("&Quit"), self.quit_wanted.emit)
        self.tray = QSystemTrayIcon(QApplication.windowIcon(), self)
        self.tray.setToolTip(_hint(hotkey) if keyboard and not problem else "Stillvoice")
        self.tray.setContextMenu(menu)
        self.tray.activated.connect(self._on_tray)
        self.tray.show()
        if problem:
            self._warn(problem)
        if problem and keyboard:
            self._retry = QTimer(self, interval=RETRY_MS)
            self._retry.timeout.connect(partial(self._try_again, keyboard, hotkey))
            self._retry.start()

    def _try_again(self, keyboard: Keyboard, hotkey: Hotkey) -> None:
        try:
            keyboard.take_hotkey(hotkey)
        except StillvoiceError:
            return
        self._stop_retrying()
        self._messages.keep(self)
        if self.tray:
            self.tray.setToolTip(_hint(hotkey))

    def _stop_retrying(self) -> None:
        if self._retry:
            self._retry.stop()
            self._retry.deleteLater()
        self._retry = None

    def _warn(self, problem: str) -> None:
        self._messages.keep(
            self, Message(problem, Kind.WARNING, ((tr("Settings…"), self.settings_wanted.emit),))
        )
        self.window_wanted.emit()

    def _on_tray(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self.window_wanted.emit()

    def _keep(self, transcript: Transcript) -> None:
        if not self._preferences.now.keeps_dictations:
            return
        # Translators: a dictation's title in the library. {time} is such as 2027-03-01 14.05.
        title = tr("Dictation {time}", time=f"{datetime.now():%Y-%m-%d %H.%M}")
        try:
            with self._library.changing():
                entry_id = self._library.add(transcript, None, title)
                folders.move(self._library, [entry_id], HISTORY_FOLDER)
        except StillvoiceError as error:
            self._messages.warn(str(error))
        else:
            self.stored.emit()


def _hint(hotkey: Hotkey) -> str:
    return tr("Stillvoice: hold {keys} to dictate", keys=hotkey_label(hotkey))
