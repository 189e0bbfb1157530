"""One window for each Stillvoice home; a later launch hands its files, or an order, to it."""

import hashlib
import json
import os
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket
from shiboken6 import isValid

from stillvoice.errors import StillvoiceError, attempting
from stillvoice_app.base.window_lock import WindowLock
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.storage import home

#: The first window may still be starting, or just be closing.
HAND_OVER_SECONDS = 15
_MAX_BYTES = 8 * 2**20


def _name() -> str:
    digest = hashlib.sha256(os.fsencode(os.path.normcase(home().resolve()))).hexdigest()
    return f"stillvoice-{digest[:16]}"


def give_order(order: str) -> str:
    """To the window's dictation. Waits for its answer, and returns the text in that."""
    application = QCoreApplication.instance() or QCoreApplication([])
    socket = QLocalSocket(application)
    socket.connectToServer(_name())
    if not socket.waitForConnected(1000):
        raise StillvoiceError(  # untranslated
            "Stillvoice is not running; open its window, or run `stillvoice dictate` first."
        )
    socket.write(json.dumps(order).encode() + b"\n")
    while not socket.canReadLine():
        # In short waits, so that Ctrl+C is heard.
        if (
            not socket.waitForReadyRead(200)
            and socket.state() != QLocalSocket.LocalSocketState.ConnectedState
        ):
            raise StillvoiceError(  # untranslated
                "Stillvoice ended before it answered; open it and try again."
            )
    problem, text = json.loads(bytes(socket.readLine().data()))
    if problem:
        raise StillvoiceError(problem)
    return str(text)


def _answer(socket: QLocalSocket, problem: str, text: str) -> bool:
    """False if whoever asked is gone. A phrase is sent as its English, for the command line."""
    if not isValid(socket) or socket.state() != QLocalSocket.LocalSocketState.ConnectedState:
        return False
    socket.write(json.dumps([problem, text]).encode() + b"\n")
    socket.flush()
    return True


class SingleInstance(QObject):
    #: The paths that a later launch was given; there may be none.
    received = Signal(object)
    #: What `give_order` was given, and a function that answers it with a problem and a text.
    ordered = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self._name = _name()
        self._lock = WindowLock()
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._accept)

    def claim(self, paths: Sequence[Path]) -> bool:
        """False if another window has this home, and has taken the paths."""
        failure = phrase("Can't make the folder {folder}.", folder=home())
        with attempting(failure, phrase("Set STILLVOICE_HOME to another.")):
            home().mkdir(parents=True, exist_ok=True)
        deadline = time.monotonic() + HAND_OVER_SECONDS
        while not self._lock.take():
            if self._hand_over(paths):
                return False
            if time.monotonic() > deadline:
                raise StillvoiceError(
                    phrase("Stillvoice is already open but doesn't answer; close it and try again.")
                )
            time.sleep(0.1)
        QLocalServer.removeServer(self._name)
        self._server.listen(self._name)
        return True

    def release(self) -> None:
        self._server.close()
        self._lock.release()

    def _hand_over(self, paths: Sequence[Path]) -> bool:
        socket = QLocalSocket()
        socket.connectToServer(self._name)
        if not socket.waitForConnected(1000):
            return False
        socket.write(json.dumps([str(path) for path in paths]).encode() + b"\n")
        return socket.waitForReadyRead(HAND_OVER_SECONDS * 1000)

    def _accept(self) -> None:
        while socket := self._server.nextPendingConnection():
            socket.setReadBufferSize(_MAX_BYTES)
            socket.readyRead.connect(self._read)
            socket.disconnected.connect(socket.deleteLater)
        self._read()

    def _read(self) -> None:
        for socket in self._server.findChildren(QLocalSocket):
            if not socket.isOpen() or not socket.canReadLine():
                continue
            try:
                request = json.loads(bytes(socket.readLine().data()))
                if isinstance(request, str):
                    self.ordered.emit(request, partial(_answer, socket))
                    continue
                paths = [Path(name) for name in request]
            except (ValueError, TypeError):
                socket.abort()
                continue
            socket.write(b"\n")
            socket.flush()
            self.received.emit(paths)
