"""What a user does in the real window, in a process that may be killed at any moment."""

import sys
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from stillvoice.exports import render
from stillvoice_app.gui import main_window
from stillvoice_app.gui.launch.single_instance import SingleInstance
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.processes.messages import ModelList, Stopped
from stillvoice_models.base import child
from stillvoice_models.store.inventory import list_models
from tests.crashes.phases import note

WORKER = [sys.executable, "-c", "from tests.crashes.phases import serve; serve()"]


def use(action):
    application, instance, errors = QApplication([]), SingleInstance(), []
    sys.excepthook = lambda _, error, __: errors.append(error)
    child.command = lambda module: WORKER
    # Listing the models in this process saves starting a second worker.
    ModelStore.refresh = lambda models: models._on_end(ModelList(list_models(), 1.0))
    assert instance.claim([])
    window = main_window.MainWindow()
    window.parts.messages.warn = lambda text, *_, **__: errors.append(AssertionError(text))
    action(window.parts)
    window.shut_down()
    application.processEvents()
    if errors:
        raise errors[0]


def wait(condition):
    loop, timer = QEventLoop(), QTimer(interval=5)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()


def follow_jobs(parts):
    """Until the queue is empty or the worker is killed."""
    endings = []
    parts.queue.worker.ended.connect(endings.append)
    wait(lambda: Stopped(crashed=True) in endings or not any(job.state.going for job in parts.queue.jobs))
    if Stopped(crashed=True) in endings:
        note("worker killed")


def texts(library):
    return {entry.title: [s.text for s in library.load(entry.id).segments] for entry in library.entries()}


def type_something(editor, chance, typed):
    index = chance.randrange(len(editor.draft.segments))
    editor.select(index, chance.randint(0, len(editor.draft.segments[index].text.strip())))
    for key in chance.choices([Qt.Key.Key_A, Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Backspace], k=4):
        QTest.keyClick(editor, key)
        typed()


def edit(parts, chance, exports, swapped):
    """Notes each state that the library "may" come to hold, and that it "holds" one once that is saved."""
    library, area = parts.library, parts.area
    state = texts(library)
    ids = {entry.title: entry.id for entry in library.entries()}

    def may(**changes):
        state.update(changes)
        note("may", {title: text for title, text in state.items() if text is not None})

    area.show_entry(ids["edited"])
    editor = area.pane.editor
    for action in chance.sample(["type", "type", "type", "swap", "delete", "back up", "export"], 7):
        if action == "type":
            type_something(editor, chance, lambda: may(edited=[s.text for s in editor.draft.segments]))
            assert area.flush()
        elif action == "swap":
            may(swapped=next(text for text in swapped if text != state["swapped"]))
            parts.library_panel.swap_wanted.emit(ids["swapped"])
        elif action == "delete" and (spare := next((title for title in ids if "spare" in title), None)):
            may(**{spare: None})
            library.delete(ids[spare])
        elif action == "back up":
            library.back_up()
        elif action == "export":
            export(area.pane, exports / str(len(list(exports.iterdir()))))
        may()
        note("holds")


def export(pane, folder: Path):
    folder.mkdir()
    note("exporting", folder.name, render(pane.current.transcript(), "txt").decode())
    QFileDialog.getExistingDirectory = lambda *_: str(folder)
    done = []
    pane.exporting.done.connect(lambda *_: done.append(True))
    pane.exporting.export_all()
    wait(lambda: done)
    note("exported", folder.name)
