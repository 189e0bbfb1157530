import pytest


@pytest.fixture
def library():
    from stillvoice.library import Library

    with Library() as opened:
        yield opened


@pytest.fixture
def pane(qtbot, library):
    """A pane on screen, silent unless a test plays something. `pane.errors` lists what it reported."""
    from PySide6.QtWidgets import QApplication

    from stillvoice_app.gui.preferences import Preferences
    from stillvoice_app.gui.review.pane import ReviewPane

    preferences = Preferences()
    preferences.update(play_on_click=False)
    made = ReviewPane(library, preferences)
    made.errors = []
    made.failed.connect(lambda error: made.errors.append(str(error)))
    made.resize(900, 640)
    made.show()
    made.activateWindow()
    qtbot.waitUntil(made.isActiveWindow)
    yield made
    if popup := QApplication.activePopupWidget():
        popup.close()
    # The offscreen clipboard outlives Python, and crashes at exit if it still holds data made there.
    QApplication.clipboard().clear()
    made.clear()
    made.close()
    made.deleteLater()
    qtbot.wait(1)


@pytest.fixture
def show(pane, library):
    """Saves a transcript, or one made of these lines, and opens it with the caret in the text."""
    from tests.support.transcripts_to_edit import transcript_of

    def add_and_show(*texts, media=None, **fields):
        transcript = transcript_of(*texts, **fields) if isinstance(texts[0], str) else texts[0]
        pane.show_entry(entry_id := library.add(transcript, media, "Interview"))
        pane.editor.setFocus()
        return entry_id

    return add_and_show


@pytest.fixture
def press(pane):
    """Presses keys on whatever has the focus."""
    from PySide6.QtGui import QKeySequence
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    def press_keys(*keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(QApplication.focusWidget(), combination.key(), combination.keyboardModifiers())

    return press_keys


@pytest.fixture
def saved(pane, library):
    """The shown transcript's segments as they are on disk, once flushed."""

    def load():
        assert pane.flush()
        return library.load(pane.current.document.entry.id).segments

    return load


@pytest.fixture
def choose():
    """Triggers the item of a menu whose text starts so."""

    def trigger(menu, text):
        menu.aboutToShow.emit()
        next(a for a in menu.actions() if a.text().replace("&", "").startswith(text)).trigger()
        menu.close()

    return trigger
