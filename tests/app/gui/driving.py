"""Using the window as a person does."""

import numpy as np
import soundfile
from PySide6.QtCore import QMimeData, QPoint, QPointF, QProcess, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFrame

from stillvoice.transcript import Segment, Transcript, Word
from stillvoice_app.gui.sidebar.rows import button_rect
from tests.support.clips import clip_samples

#: Milliseconds. Only a failing test waits this long.
PATIENCE = 300_000
LEFT = Qt.MouseButton.LeftButton
NO_KEYS = Qt.KeyboardModifier.NoModifier


def drop(window, *paths, at=None):
    """Drag files in as a file manager does, proposing to move them. Returns the drop event."""
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    actions, point = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, at or QPoint(600, 300)
    shift = Qt.KeyboardModifier.ShiftModifier
    QApplication.sendEvent(window.windowHandle(), QDragEnterEvent(QPointF(point), actions, data, LEFT, shift))
    event = QDropEvent(QPointF(point), actions, data, LEFT, shift)
    QApplication.sendEvent(window.windowHandle(), event)
    return event


def queued(qtbot, window, *paths):
    before = len(window.parts.queue.jobs)
    with qtbot.waitSignal(
        window.parts.queue.changed,
        check_params_cb=lambda: len(window.parts.queue.jobs) > before,
        timeout=PATIENCE,
    ):
        drop(window, *paths)
    return window.parts.queue.jobs[before:]


def wait(qtbot, condition):
    qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)


def wait_until_idle(qtbot, window):
    wait(qtbot, lambda: all(job.state not in ("waiting", "running") for job in window.parts.queue.jobs))


def click(parent, name):
    (found,) = [
        button
        for button in parent.findChildren(QAbstractButton)
        if button.isVisible() and name in (button.text(), button.accessibleName())
    ]
    QTest.mouseClick(found, LEFT)


def pick(combo, value):
    combo.setCurrentIndex(combo.findData(value))
    combo.activated.emit(combo.currentIndex())


def click_row(view, number, button=None):
    QApplication.processEvents()
    box = view.visualRect(view.rows.index(number))
    if button:
        box = button_rect(box, view.rows.describe(view.rows.items[number]).buttons.index(button))
    QTest.mouseClick(view.viewport(), LEFT, NO_KEYS, box.center())


def press(view, key, modifiers=NO_KEYS):
    view.window().activateWindow()
    view.setFocus()
    QApplication.processEvents()
    QTest.keyClick(view, key, modifiers)


def spoken(view):
    """What a screen reader says for each row."""
    role = Qt.ItemDataRole.AccessibleTextRole
    return [view.rows.index(number).data(role) for number in range(view.rows.rowCount())]


def stored_texts(window):
    return {entry.title: window.parts.library.load(entry.id).text for entry in window.parts.library.entries()}


def recording(path, *clips):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.concatenate([clip_samples(name) for name in clips]), 16000)
    return path


def transcript_of(*sentences, **details):
    segments = tuple(
        Segment(10.0 * n, 10.0 * n + 4, f" {text}", (Word(f" {text}", 10.0 * n, 10.0 * n + 4, 0.9),))
        for n, text in enumerate(sentences)
    )
    return Transcript(segments, **{"language": "en", "duration": 10.0 * len(segments), **details})


def banner_texts(window):
    shown = window.parts.banner.findChildren(QFrame, "message")
    return [frame.accessibleName() for frame in shown if not frame.isHidden()]


def pid_of(worker):
    """0 when it has no process."""
    return worker.findChild(QProcess).processId()


def opened(window, command):
    """Choose from the main menu, and return the dialog that it opens."""
    next(action for action in window.actions() if action.iconText().startswith(command)).trigger()
    return window.findChildren(QDialog)[-1]
