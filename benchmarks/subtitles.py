"""How the Subtitles view copes with a three-hour film.

    xvfb-run python -m benchmarks.subtitles

The text is that of `benchmarks.review`. `--video FILE` puts a picture beside it.
"""

import argparse
import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.review import generate, longest_turn, milliseconds, report
from stillvoice import Transcript
from stillvoice.library import Library
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.review.pane import ReviewPane
from stillvoice_app.gui.widgets.theme import Theme

SEGMENTS_A_TURN = 5


def film(*, with_speakers: bool) -> Transcript:
    """Without speakers it is one unbroken talk, in which a change can move breaks far away."""
    talk = generate(3)
    if not with_speakers:
        return talk
    turns = (
        replace(s, speaker=("Ann", "Ben")[n // SEGMENTS_A_TURN % 2]) for n, s in enumerate(talk.segments)
    )
    return replace(talk, segments=tuple(turns))


def key_press(keys: str) -> float:
    """From the key to the painted result, or any longer turn of the event loop before the next key."""
    key = QKeySequence(keys)[0]

    def press() -> None:
        QTest.keyClick(QApplication.focusWidget(), key.key(), key.keyboardModifiers())
        QApplication.processEvents()

    took, pause = milliseconds(press), time.perf_counter() + 0.1
    return max(took, longest_turn(lambda: None, lambda: time.perf_counter() > pause))


def measure(library: Library, name: str, transcript: Transcript, video: Path | None) -> None:
    preferences = Preferences()
    preferences.update(shows_cues=True)
    pane = ReviewPane(library, preferences)
    pane.resize(1050, 640)
    pane.show()
    pane.activateWindow()
    desk, entry_id = pane.stage.desk, library.add(transcript, video)
    started = time.perf_counter()
    longest_turn(lambda: pane.show_entry(entry_id, 5400), lambda: desk.live.ready is not None)
    report(f"{name}: open {len(desk.live.ready.cues):,} cues", [(time.perf_counter() - started) * 1000])
    settled = time.perf_counter() + 2
    longest_turn(desk.list.setFocus, lambda: time.perf_counter() > settled)
    for what, keys in (
        ("next cue", ["Down"] * 20),
        ("type a letter", ["Return", *["A", "B", "Space", "C", "Backspace", "Backspace"] * 8, "Escape"]),
        ("nudge an edge", ["Down", *["Right", "Shift+Left"] * 15]),
        ("split or join", ["Down", "Ctrl+K", "Up", "Ctrl+M"] * 8),
        ("undo or redo", ["Ctrl+Z"] * 10 + ["Ctrl+Y"] * 10),
    ):
        report(f"{name}: {what}", [key_press(key) for key in keys])
    key_press("Ctrl+A")
    report(f"{name}: shift every cue", [key_press("Alt+Right")])
    pane.clear()
    pane.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--video", type=Path)
    video = parser.parse_args().video
    application = QApplication([])
    Theme("light", application)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STILLVOICE_HOME"] = folder
        print("| Action | Median, ms | Slowest, ms |\n|---|---|---|")
        with Library() as library:
            measure(library, "Dialogue", film(with_speakers=True), video)
            measure(library, "Unbroken talk", film(with_speakers=False), video)


if __name__ == "__main__":
    main()
