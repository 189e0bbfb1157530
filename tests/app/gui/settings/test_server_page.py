import socket

import pytest
from PySide6.QtWidgets import QLabel

from tests.app.gui.driving import click, opened
from tests.support.serving import Server


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.thorough
def test_the_switch_serves_while_the_window_is_open(window, open_window, qtbot):
    def warned():
        return any("is in use" in label.text() for label in window.parts.banner.findChildren(QLabel))

    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        dialog = opened(window, "Settings")
        assert not dialog.server.switch.isChecked() and not dialog.server.key.text()
        dialog.server.switch.click()
        dialog.server.port.setValue(port)
        server = Server(dialog.server.address.text(), dialog.server.key.text())
        click(dialog, "Save")
        qtbot.waitUntil(warned, timeout=60_000)
    window.close()

    window = open_window()
    qtbot.waitUntil(lambda: is_listening(port), timeout=60_000)
    assert "garden" in server.transcribe().text
    dialog = opened(window, "Settings")
    dialog.server.switch.click()
    click(dialog, "Save")
    assert not is_listening(port)
