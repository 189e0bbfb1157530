import socket

import pytest

from stillvoice_app.processes.messages import ChangeModel
from tests.app.gui.driving import click, opened, wait, warning
from tests.support.serving import Server


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.thorough
def test_the_switch_serves_while_the_window_is_open(window, open_window, qtbot, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        dialog = opened(window, "Settings")
        assert not dialog.server.switch.isChecked() and not dialog.server.key.text()
        dialog.server.switch.click()
        dialog.server.port.setValue(port)
        server = Server(dialog.server.address.text(), dialog.server.key.text())
        click(dialog, "Save")
        wait(qtbot, lambda: "is in use" in warning(window))
    window.close()

    window = open_window()
    wait(qtbot, lambda: is_listening(port))
    assert "garden" in server.transcribe().text
    dialog = opened(window, "Settings")
    dialog.server.switch.click()
    click(dialog, "Save")
    assert not is_listening(port)

    # It lets go of a model that is removed, and says so for as long as that matters.
    window.parts.preferences.update(serves=True)
    wait(qtbot, lambda: is_listening(port))
    window.parts.models.request(ChangeModel("remove", "tiny"))
    wait(qtbot, lambda: "Other programs can't use Stillvoice. The model" in warning(window))
    window.parts.preferences.update(serves=False)
    assert "Other programs" not in warning(window)
