import logging
import sys

import pytest

from stillvoice_app.gui.launch import logs
from stillvoice_models.base import child
from tests.app.gui.driving import message_texts, queued, wait
from tests.support.clips import clip_path


def test_errors_are_logged_without_their_text(qtbot, window, monkeypatch, caplog):
    secret = "my source is the minister"
    script = f"""
from stillvoice_app.processes import serve, tasks
secret = {secret!r}
def fail(*_): raise ValueError(secret)
tasks.transcribe = fail
serve.main()
"""

    def fail():
        raise ValueError(secret)

    wait(qtbot, lambda: window.parts.models.rows)
    monkeypatch.setattr(child, "command", lambda module: [sys.executable, "-c", script])
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    logs.catch_errors(window.parts.messages.warn)
    with caplog.at_level(logging.ERROR):
        (job,) = queued(qtbot, window, clip_path("sample"))
        wait(qtbot, lambda: job.message)
        with pytest.raises(ValueError) as caught:
            fail()
        sys.excepthook(caught.type, caught.value, caught.tb)
    assert caplog.text.count("in fail") == 2 and secret not in caplog.text
    assert "Something unexpected" in job.message and "Something unexpected" in message_texts(window)[0]
