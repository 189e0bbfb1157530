"""One window for each Stillvoice home; a later launch hands its files to it."""

import hashlib
import json
import os
import time
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from stillvoice.errors import StillvoiceError, attempting
from stillvoice_app.base.window_lock import WindowLock
from stillvoice_models.base.storage import home

#: The first window may still be starting, or just be closing.
HAND_OVER_SECONDS = 15
_MAX_BYTES = 8 * 2**20


class SingleInstance(QObject):
    #: The paths that a later launch was given; there may be none.
    received = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        digest = hashlib.sha256(os.fsencode(os.path.normcase(home().resolve()))).hexdigest()
        self._name = f"stillvoice-{digest[:16]}"
        self._lock = WindowLock()
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._accept)

    def claim(self, paths: Sequence[Path]) -> bool:
        """False if another window has this home, and has taken the paths."""
        with attempting(f"make the folder {home()}", "set STILLVOICE_HOME to another"):
            home().mkdir(parents=True, exist_ok=True)
        deadline = time.monotonic() + HAND_OVER_SECONDS
        while not self._lock.take():
            if self._hand_over(paths):
                return False
            if time.monotonic() > deadline:
                raise StillvoiceError(
                    "Stillvoice is already open but doesn't answer; close it and try again."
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
                paths = [Path(name) for name in json.loads(bytes(socket.readLine().data()))]
            except (ValueError, TypeError):
                socket.abort()
                continue
            socket.write(b"\n")
            socket.flush()
            self.received.emit(paths)
