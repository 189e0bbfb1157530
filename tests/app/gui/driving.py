"""Using the window as a person does."""

from dataclasses import replace

import numpy as np
import soundfile
from PySide6.QtCore import QMimeData, QPoint, QPointF, QProcess, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

from stillvoice.transcript import Segment, Transcript, Word
from stillvoice_app.gui.sidebar.rows import button_rect
from stillvoice_app.gui.widgets.message_tray import Card
from stillvoice_app.gui.widgets.messages import WELCOME, Kind
from stillvoice_app.gui.widgets.name_box import NameBox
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


def with_models(rows, *names):
    """The store's list once these are installed too."""
    return [replace(row, installed=True, download_bytes=0) if row.name in names else row for row in rows]


def message_texts(window):
    """Oldest first, without progress and without the standing offer of the speaker models."""
    return [
        message.text
        for message in window.parts.messages.current().values()
        if message.kind not in (Kind.WORK, Kind.OBSTACLE) and message.about != WELCOME
    ]


def on_screen(parent, *kinds):
    """The messages that can be seen, of these kinds or of any."""
    cards = (card for card in parent.findChildren(Card) if card.isVisible())
    return [card.message for card in cards if not kinds or card.message.kind in kinds]


def news(parent):
    return "".join(message.text for message in on_screen(parent, Kind.NEWS))


def warning(parent):
    return "\n".join(message.text for message in on_screen(parent, Kind.WARNING, Kind.OBSTACLE))


def work(parent):
    return next(iter(on_screen(parent, Kind.WORK)), None)


def answer(parent, name):
    """Click a message's button, if need be after the one that shows the other messages."""
    for card in parent.findChildren(Card):
        if card.others.isVisible() and card.others.text().endswith("more"):
            QTest.mouseClick(card.others, LEFT)
    cards = (card for card in parent.findChildren(Card) if card.isVisible())
    click(next(card for card in cards if name in dict(card.message.offers)), name)


def settle():
    """Each turn of the event loop lays out one more level of widgets."""
    for _ in range(12):
        QApplication.processEvents()


def places(parent):
    """Where each button that shows is, other than those of messages."""
    settle()
    inside = {each for card in parent.findChildren(Card) for each in card.findChildren(QAbstractButton)}
    shown = (each for each in parent.findChildren(QAbstractButton) if each.isVisible() and each not in inside)
    return {each: each.mapTo(parent, QPoint()) for each in shown if each.window() is parent.window()}


def type_name(name, key=Qt.Key.Key_Return):
    """Into the box that has opened where the name stands."""
    (box,) = [each for each in QApplication.allWidgets() if isinstance(each, NameBox) and each.isVisible()]
    QTest.keyClicks(box, name)
    QTest.keyClick(box, key)


def pid_of(worker):
    """0 when it has no process."""
    return worker.findChild(QProcess).processId()


def opened(window, command):
    """Choose from the main menu, and return the dialog that it opens."""
    next(action for action in window.actions() if action.iconText().startswith(command)).trigger()
    return window.findChildren(QDialog)[-1]
