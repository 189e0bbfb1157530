"""How the review pane copes with a 10-hour transcript.

    python -m benchmarks.review

The text is generated: 150 words a minute, drawn from 30,000 made-up words by Zipf's law.
"""

import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from stillvoice.library import Library
from stillvoice.transcript import Segment, Transcript, Word
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.review.pane import ReviewPane
from stillvoice_app.gui.widgets.theme import Theme

WORDS_A_SEGMENT, WORD_SECONDS = 12, 0.4
chance = random.Random(1)
LATIN = [" " + "".join(chance.choices("etaoinshrdlucmwfg", k=min(9, 2 + n // 12))) for n in range(30_000)]
HAN = [
    "".join(chr(0x4E00 + int(chance.random() ** 3 * 3000)) for _ in range(1 + n % 2)) for n in range(30_000)
]
ZIPF = list(accumulate(1 / rank for rank in range(1, 30_001)))


def generate(hours: float, vocabulary: list[str] = LATIN) -> Transcript:
    texts = chance.choices(vocabulary, cum_weights=ZIPF, k=int(hours * 3600 / WORD_SECONDS))
    words = [
        Word(
            text,
            round(n * WORD_SECONDS, 2),
            round(n * WORD_SECONDS + 0.3, 2),
            round(chance.random() ** 0.2, 3),
        )
        for n, text in enumerate(texts)
    ]
    groups = (tuple(words[n : n + WORDS_A_SEGMENT]) for n in range(0, len(words), WORDS_A_SEGMENT))
    segments = (Segment(g[0].start, g[-1].end, "".join(word.word for word in g), g) for g in groups)
    return Transcript(tuple(segments), language="en", duration=hours * 3600)


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def longest_turn(work: Callable[[], object], until: Callable[[], bool] = lambda: True) -> float:
    """The longest that the event loop is held, by `work` and what follows from it."""
    turns = [milliseconds(work), milliseconds(QApplication.processEvents)]
    while not until():
        turns.append(milliseconds(QApplication.processEvents))
        time.sleep(0.001)
    return max(turns)


def report(what: str, times: list[float]) -> None:
    print(f"| {what} | {statistics.median(times):.0f} | {max(times):.0f} |", flush=True)


def measure_pane(library: Library) -> None:
    entry_id = library.add(generate(10), None)
    pane = ReviewPane(library, Preferences())
    pane.resize(900, 720)
    pane.show()
    editor, totals, stalls = pane.editor, [], []
    for _ in range(5):
        pane.clear()
        QApplication.processEvents()
        start = time.perf_counter()
        stalls.append(
            longest_turn(lambda: pane.show_entry(entry_id, 18_000), lambda: not editor.isReadOnly())
        )
        totals.append((time.perf_counter() - start) * 1000)
        stalls[-1] = max(stalls[-1], longest_turn(lambda: None, pane.checks.isVisible))
    report("Open 10 hours at the middle, ready to edit", totals)
    report("Longest event-loop turn while opening", stalls)

    def key_press(key: Qt.Key) -> float:
        took = milliseconds(lambda: (QTest.keyClick(editor, key), QApplication.processEvents()))
        pause = time.perf_counter() + 0.05  # autosave runs in these pauses
        return max(took, longest_turn(lambda: None, lambda: time.perf_counter() > pause))

    report("Type a letter", [key_press(key) for key in [Qt.Key.Key_A, Qt.Key.Key_B, Qt.Key.Key_Space] * 20])
    report("Split or merge", [key_press(key) for key in [Qt.Key.Key_Return, Qt.Key.Key_Backspace] * 10])
    report("Page down", [key_press(Qt.Key.Key_PageDown) for _ in range(20)])
    bar = pane.find_bar
    bar.open()
    report("Find", [longest_turn(lambda word=word: bar.wanted.setText(word[1:])) for word in LATIN[:90:10]])
    bar.wanted.setText(LATIN[0][1:])
    bar.replacement.setText("Name")
    matches = bar.tally.text().split()[-1]
    report(
        f"Longest turn replacing {matches} matches",
        [longest_turn(bar.replace_all, lambda: bar.tally.text() != "Replacing…")],
    )
    report("Undo that", [longest_turn(editor.draft.undo)])
    bar.dismiss()
    pasted = QMimeData()
    pasted.setText("".join(chance.choices(LATIN, cum_weights=ZIPF, k=9000)))
    report("Paste 9,000 words as one paragraph", [longest_turn(lambda: editor.insertFromMimeData(pasted))])
    letters = [Qt.Key.Key_A, Qt.Key.Key_B, Qt.Key.Key_Space] * 250
    key_press(Qt.Key.Key_Space)  # after which the paste is saved
    pane.flush()
    report("Type 750 letters there, past a paragraph's limit", [key_press(key) for key in letters])
    pane.clear()
    library.delete(entry_id)


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    Theme("light", application)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STILLVOICE_HOME"] = folder
        print("| Action | Median, ms | Slowest, ms |\n|---|---|---|")
        with Library(Path(folder, "library.sqlite")) as library:
            measure_pane(library)


if __name__ == "__main__":
    main()
