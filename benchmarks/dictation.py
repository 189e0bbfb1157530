"""Dictation under Xvfb and PulseAudio: from the key's release to the text in another program's field."""

import argparse
import contextlib
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

import stillvoice
from benchmarks import corpus, report, scoring
from benchmarks.audio import SAMPLE_RATE, read_samples
from stillvoice.live.dictation import Dictation
from stillvoice.recognizers.loading import Recognizers
from stillvoice_app.settings import Settings, SettingsFile
from stillvoice_models.base.storage import home
from tests.support.command_line import COMMAND
from tests.support.desktop import HOTKEY, Desktop, wait_for
from tests.support.sound_server import SoundServer


@contextlib.contextmanager
def own_settings(*, detect: bool) -> Iterator[None]:
    """An empty data folder that has the usual one's models."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "models").symlink_to(home() / "models")
        os.environ["STILLVOICE_HOME"] = folder
        SettingsFile().save(Settings(dictates=True, detect_language=detect, device="cpu"))
        yield


def measure_delay(recording: corpus.Recording, lengths: list[float], idle_seconds: float) -> None:
    samples, rows = read_samples(recording.path), []
    with SoundServer() as sound, Desktop(sound.environment) as desktop:
        sound.plug_in("Desk")
        window = psutil.Process(desktop.start(*COMMAND, "dictate").pid)
        wait_for(lambda: not desktop.run(*COMMAND, "dictate", "--cancel").returncode)
        field = desktop.open_field()
        for seconds in lengths:
            field.ask("clear")
            pressed = time.time()
            desktop.do("keydown", HOTKEY)
            player = sound.start_playing(samples[: round(seconds * SAMPLE_RATE)], "room", "--latency-msec=20")
            wait_for(lambda: sound.is_recorded("Desk"), pause=0.005)
            opened = time.time() - pressed
            player.wait()
            released = time.time()
            desktop.do("keyup", HOTKEY)
            words = wait_for(field.text).split()
            delay = field.ask("state")["at"] - released
            rows.append(
                [f"{seconds:g}", f"{opened:.2f}", f"{delay:.2f}", " ".join(words[:3]), str(len(words))]
            )
            report.progress(" ".join(rows[-1]))
            time.sleep(0.6)
        report.print_table(["Speech, s", "Microphone open, s", "Text, s", "Begins with", "Words"], rows)
        if idle_seconds:
            family = [window, *window.children(recursive=True)]
            before = sum(sum(each.cpu_times()[:2]) for each in family)
            time.sleep(idle_seconds)
            busy = sum(sum(each.cpu_times()[:2]) for each in family) - before
            print(f"Idle with the model loaded: {busy / idle_seconds:.2%} of a core.\n")


def measure_accuracy(recording: corpus.Recording, options: stillvoice.Options) -> None:
    samples = read_samples(recording.path)
    with Dictation(Recognizers("auto", "cpu", "static", False), options) as dictation:
        dictation.feed(samples)
        dictated = dictation.result()
    with stillvoice.Engine("auto", "cpu") as engine:
        whole = engine.transcribe(samples, options).result()
    rates = [f"{scoring.text_errors(recording, each.text).rate * 100:.1f}" for each in (dictated, whole)]
    header = ["Model", "Seconds", "WER % dictated", "WER % as a file"]
    report.print_table(header, [[dictated.model, f"{recording.seconds:.0f}", *rates]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seconds", type=float, nargs="+", default=[5, 5, 5, 5, 60], help="each dictation's length")
    add("--idle", type=float, default=10, metavar="SECONDS", help="how long to watch it idle afterwards")
    add("--accuracy", type=float, metavar="MINUTES", help="compare one long dictation with the same file")
    add("--detect", action="store_true", help="let it detect the language")
    corpus.add_speech_argument(parser)
    args = parser.parse_args()

    report.print_setup()
    recording = corpus.long_form(args.speech, args.accuracy or 2)
    if args.accuracy:
        measure_accuracy(recording, stillvoice.Options(language=None if args.detect else recording.language))
    else:
        with own_settings(detect=args.detect):
            measure_delay(recording, args.seconds, args.idle)
    report.print_credit([recording])


if __name__ == "__main__":
    main()
