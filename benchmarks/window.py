"""How quickly the window opens, and how it responds under load.

    python benchmarks/window.py [--model tiny] [--audio FILE] [--only start,stall,open,search]

It uses a temporary Stillvoice home, and needs the model in the Hugging Face cache. It opens real
windows: on a machine with no display, run it under `xvfb-run`.
"""

import argparse
import itertools
import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import soundfile
from PySide6 import __version__ as qt_version
from PySide6.QtCore import QEventLoop, QSignalBlocker, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from stillvoice.audio import SAMPLE, SAMPLE_RATE
from stillvoice.audio.reading import open_audio
from stillvoice.library import Library
from stillvoice.transcript import Segment, Transcript, Word
from stillvoice_app.gui.main_window import MainWindow
from stillvoice_app.settings import Settings, SettingsFile

WORDS_A_SEGMENT, SEGMENT_SECONDS = 13, 5.0

# The real entry point, ended once the window has been painted.
FIRST_PAINT = """
import os, sys
from PySide6.QtCore import QTimer
from stillvoice_app.gui.main_window import MainWindow
MainWindow.paintEvent = lambda *_: QTimer.singleShot(0, lambda: (print(flush=True), os._exit(0)))
from stillvoice_app.cli import main
main([])
"""


def report(what: str, seconds: float, target: float) -> None:
    verdict = "met" if seconds < target else "MISSED"
    print(f"| {what} | {seconds * 1000:.0f} ms | {target * 1000:.0f} ms, {verdict} |", flush=True)


def run_until(condition: Callable[[], object]) -> float:
    """Run the event loop; returns the longest time for which it did not turn."""
    loop, timer, ticks = QEventLoop(), QTimer(timerType=Qt.TimerType.PreciseTimer), [time.perf_counter()]

    def tick() -> None:
        ticks.append(time.perf_counter())
        if condition():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start(5)
    loop.exec()
    timer.stop()
    return max(later - earlier for earlier, later in itertools.pairwise(ticks))


def rest(seconds: float) -> float:
    end = time.perf_counter() + seconds
    return run_until(lambda: time.perf_counter() > end)


class Talker:
    """Made-up speech at 156 words a minute, with word frequencies that follow Zipf's law."""

    def __init__(self) -> None:
        self._chance = random.Random(0)
        letters = "etaoinshrdlucmfw"
        self.words = ["".join(self._chance.choices(letters, k=3 + min(n // 50, 5))) for n in range(30_000)]
        self._weights = list(itertools.accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def transcript(self, hours: float) -> Transcript:
        segments, step = [], SEGMENT_SECONDS / WORDS_A_SEGMENT
        for number in range(int(hours * 3600 / SEGMENT_SECONDS)):
            start = number * SEGMENT_SECONDS
            picked = self._chance.choices(self.words, cum_weights=self._weights, k=WORDS_A_SEGMENT)
            words = tuple(
                Word(f" {text}", start + n * step, start + (n + 0.9) * step, self._chance.random() ** 0.1)
                for n, text in enumerate(picked)
            )
            segments.append(Segment(start, words[-1].end, "".join(word.word for word in words), words))
        return Transcript(tuple(segments), language="en", duration=hours * 3600, model="small", device="cpu")


def open_window() -> MainWindow:
    window = MainWindow()
    window.show()
    window.parts.area.warm_up()
    run_until(lambda: window.parts.models.rows is not None)
    rest(1)
    return window


def measure_start(args: argparse.Namespace) -> None:
    times = []
    for _ in range(7):
        began = time.perf_counter()
        with subprocess.Popen([sys.executable, "-c", FIRST_PAINT], stdout=subprocess.PIPE) as process:
            if not process.stdout.readline():
                raise SystemExit("The window did not open.")
            times.append(time.perf_counter() - began)
    report("Launch to first paint, median of 7", statistics.median(times), 1.0)


def measure_stall(args: argparse.Namespace) -> None:
    audio = args.audio
    if audio is None:
        clip = np.concatenate(list(open_audio(SAMPLE).blocks()))
        audio = Path(os.environ["STILLVOICE_HOME"], "speech.wav")
        soundfile.write(audio, np.resize(clip, int(args.minutes * 60 * SAMPLE_RATE)), SAMPLE_RATE)
    window, found = open_window(), []
    window.parts.queue.segment_found.connect(lambda *_: found.append(time.perf_counter()))
    dropped = time.perf_counter()
    window.adding.open_paths([audio])
    stall = run_until(
        lambda: window.parts.area.entry_id or any(job.message for job in window.parts.queue.jobs)
    )
    if window.parts.queue.jobs:
        raise SystemExit(window.parts.queue.jobs[0].message)
    report("From drop to first words", found[0] - dropped, 5.0)
    report("Longest stall from drop to finished transcript", max(stall, rest(1)), 0.1)
    window.close()


def measure_open(args: argparse.Namespace) -> None:
    with Library() as library:
        entry_id = library.add(Talker().transcript(10), None, "Ten hours")
    window = open_window()
    began = time.perf_counter()
    window.parts.area.show_entry(entry_id)
    window.repaint()
    report("Opening a 10-hour transcript: first text", time.perf_counter() - began, 1.0)
    editor = max(window.parts.area.pane.findChildren(QPlainTextEdit), key=QPlainTextEdit.height)
    run_until(lambda: not editor.isReadOnly())
    report("Opening a 10-hour transcript: editable", time.perf_counter() - began, 1.0)
    rest(2)
    cursor = editor.textCursor()
    cursor.setPosition(editor.document().characterCount() // 2)
    editor.setTextCursor(cursor)
    rest(0.2)
    revision, slowest = window.parts.library.entry(entry_id).revision, 0.0
    for letter in "a correction typed in the middle of ten hours":
        began = time.perf_counter()
        QTest.keyClick(editor, letter)
        QApplication.processEvents()
        slowest = max(slowest, time.perf_counter() - began, rest(0.05))
    slowest = max(slowest, rest(4))
    if window.parts.library.entry(entry_id).revision == revision:
        raise SystemExit("The typing was not saved.")
    report("Slowest keystroke or save in it", slowest, 0.1)
    window.close()


def measure_search(args: argparse.Namespace) -> None:
    talker = Talker()
    with Library() as library:
        for number in range(args.hours):
            library.add(talker.transcript(1), None, f"Interview {number}")
    window = open_window()
    panel, words, times = window.parts.library_panel, talker.words, []
    for query in (words[0], words[20_000], words[500][:3], f"{words[1]} {words[900]}", "zzz", words[3][:1]):
        panel.search.clear()
        run_until(panel.entries.isVisible)
        # Refreshing searches at once, without the pause that waits for more typing.
        with QSignalBlocker(panel.search):
            panel.search.setText(query)
        began = time.perf_counter()
        panel.refresh()
        run_until(panel.hits.isVisible)
        window.repaint()
        times.append(time.perf_counter() - began)
    report(f"Search across {args.hours:,} hours, slowest of {len(times)} queries", max(times), 0.2)
    window.close()


def main() -> None:
    parts = {"start": measure_start, "stall": measure_stall, "open": measure_open, "search": measure_search}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", default="tiny")
    parser.add_argument("--audio", type=Path, help="default: the shipped sample, repeated")
    parser.add_argument("--minutes", type=float, default=10, help="length of the default audio")
    parser.add_argument("--hours", type=int, default=1000, help="size of the library that is searched")
    parser.add_argument("--only", default=",".join(parts))
    args = parser.parse_args()
    application = QApplication([])
    print(f"{platform.platform()}, {os.cpu_count()} CPUs, PySide6 {qt_version}, {application.platformName()}")
    print("\n| Measure | Time | Target |\n|---|---|---|")
    for name in args.only.split(","):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            os.environ["STILLVOICE_HOME"] = folder
            SettingsFile().save(Settings(model=args.model))
            parts[name](args)


if __name__ == "__main__":
    main()
