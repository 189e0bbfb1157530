"""Live captions at real pace: how soon words show and are confirmed, their accuracy, and their cost."""

import argparse
import statistics
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from unittest import mock

import numpy as np
import psutil
from numpy.typing import NDArray

import stillvoice
from benchmarks import corpus, report, scoring
from benchmarks.audio import SAMPLE_RATE, read_samples
from stillvoice import Live, Options, Word
from stillvoice.live.analyser import CHUNK, Analyser
from stillvoice.live.captioner import Captioner
from stillvoice.live.whisper.reader import CONTEXTS, Reader
from stillvoice.recognizers.whisper.recognizer import WhisperRecognizer
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import cpu_profile
from stillvoice_models.store.opening import open_model

Samples = NDArray[np.float32]

BLOCK = SAMPLE_RATE // 50
COMPUTE_SECONDS = 40
#: A guess is the same word as a confirmed one if it is spelt alike and ends this close to it.
SAME_WORD_SECONDS = 0.5


@dataclass
class Timeline:
    #: Each with the time since the audio began.
    guesses: list[tuple[Word, float]] = field(default_factory=list)
    confirmed: list[tuple[Word, float]] = field(default_factory=list)
    most_lag: float = 0.0

    def shown_after(self) -> list[float]:
        """From the end of each word to the first time that it was on screen, spelt as it was confirmed."""
        sightings: dict[str, list[tuple[Word, float]]] = {}
        for word, at in (*self.guesses, *self.confirmed):
            sightings.setdefault(_letters(word), []).append((word, at))
        return [
            min(at for seen, at in sightings[_letters(word)] if abs(seen.end - word.end) <= SAME_WORD_SECONDS)
            - word.end
            for word, _ in self.confirmed
        ]

    def confirmed_after(self) -> list[float]:
        return [at - word.end for word, at in self.confirmed]


def _letters(word: Word) -> str:
    return "".join(filter(str.isalnum, word.word.casefold()))


def at_real_pace(live: Live, samples: Samples) -> Timeline:
    timeline, began = Timeline(), time.monotonic()

    def play() -> None:
        for start in range(0, len(samples), BLOCK):
            time.sleep(max(0.0, began + (start + BLOCK) / SAMPLE_RATE - time.monotonic()))
            live.feed(samples[start : start + BLOCK])
        live.finish()

    threading.Thread(target=play, daemon=True).start()
    for update in live:
        now = time.monotonic() - began
        timeline.guesses += [(word, now) for word in update.provisional]
        timeline.confirmed += [(word, now) for word in update.confirmed]
        timeline.most_lag = max(timeline.most_lag, update.lag)
    return timeline


def every_pass(model: str, options: Options, samples: Samples, contexts: Sequence[int]) -> tuple[str, float]:
    """The text and CPU seconds of a machine that never misses a pass, without the waits between them."""
    recognizer = WhisperRecognizer(open_model(model), Compiler(cpu_profile()))
    bins = recognizer.model.dimensions.mel_bins
    with mock.patch("stillvoice.live.whisper.reader.CONTEXTS", contexts):
        reader = Reader(recognizer, options)
    reader.warm_up(lambda: None)
    captioner, analyser, words = Captioner(reader, bins), Analyser(bins), list[Word]()
    began = time.process_time()
    for start in range(0, len(samples), CHUNK):
        captioner.hear(analyser.analyse(samples[start : start + CHUNK]))
        if captioner.due:
            words += captioner.read()
    words += captioner.read(last=True)
    return "".join(word.word for word in words), time.process_time() - began


def measure_pace(model: str, recording: corpus.Recording) -> None:
    samples, options = read_samples(recording.path), Options(language=recording.language)
    report.progress(f"Playing {recording.seconds:.0f} s at real pace")
    with Live(model, options) as live:
        live.load()
        began = time.process_time()
        timeline = at_real_pace(live, samples)
        load = (time.process_time() - began) / recording.seconds
        text = live.result().text
    report.progress("Transcribing it whole, then timing the passes in short and full contexts")
    with stillvoice.Engine(model, "cpu") as engine:
        whole = engine.transcribe(samples, options).result().text
    part = samples[: COMPUTE_SECONDS * SAMPLE_RATE]
    short, full = (every_pass(model, options, part, contexts)[1] for contexts in (CONTEXTS, [1500]))
    silent = every_pass(model, options, np.zeros_like(part), CONTEXTS)[1] * SAMPLE_RATE / len(part)

    def spread(delays: list[float]) -> str:
        return f"{statistics.median(delays):.2f} s ({np.percentile(delays, 90):.2f} s)"

    live_errors, whole_errors = (scoring.text_errors(recording, one).rate * 100 for one in (text, whole))
    print(f"Model: {model}; language given; {recording.seconds:.0f} s at real pace.\n")
    report.print_table(
        ["Measure", "Result"],
        [
            ["A word shows after its end: median (90th percentile)", spread(timeline.shown_after())],
            ["It is confirmed", spread(timeline.confirmed_after())],
            ["Most lag", f"{timeline.most_lag:.2f} s"],
            ["WER live, and of the same file whole", f"{live_errors:.1f}%, {whole_errors:.1f}%"],
            ["CPU time against the same passes in a 30 s context", f"{short / full:.2f}×"],
            ["Cores busy in speech, and in silence", f"{load:.2f}, {silent:.3f}"],
        ],
    )


def measure_accuracy(model: str, recordings: Sequence[corpus.Recording]) -> None:
    live, whole = [], []
    with stillvoice.Engine(model, "cpu") as engine:
        for recording in recordings:
            report.progress(recording.name)
            samples, options = read_samples(recording.path), Options(language=recording.language)
            live.append(scoring.text_errors(recording, every_pass(model, options, samples, CONTEXTS)[0]))
            whole.append(scoring.text_errors(recording, engine.transcribe(samples, options).result().text))
    seconds = sum(recording.seconds for recording in recordings)
    rates = [f"{scoring.Tally.sum(tallies).rate * 100:.1f}" for tallies in (live, whole)]
    report.print_table(["Model", "Seconds", "WER % live", "WER % whole"], [[model, f"{seconds:.0f}", *rates]])


def measure_memory(model: str, recording: corpus.Recording, minutes: int) -> None:
    samples, resident = read_samples(recording.path), []
    with Live(model, Options(language=recording.language)) as live:
        updates = iter(live)
        for minute in range(minutes):
            live.feed(samples.take(np.arange(60 * SAMPLE_RATE) + minute * 60 * SAMPLE_RATE, mode="wrap"))
            next(update for update in updates if update.lag < 1)
            resident.append(psutil.Process().memory_info().rss / 2**20)
            report.progress(f"Minute {minute + 1}: {resident[-1]:.0f} MB")
    print(f"Model: {model}; speech fed a minute at a time, as fast as it is read.\n")
    marks = sorted({max(1, minutes * sixth // 6) for sixth in range(7)})
    report.print_table(
        ["Minutes of audio", "Resident MB"], [[str(m), f"{resident[m - 1]:.0f}"] for m in marks]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="base")
    parser.add_argument("--minutes", type=float, default=3, help="the most speech to play (default: 3)")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--memory", type=int, nargs="?", const=60, metavar="MINUTES", help="memory over an hour"
    )
    mode.add_argument(
        "--accuracy", choices=corpus.SETS, metavar="SET", help="WER on a set, without the waits"
    )
    corpus.add_speech_argument(parser)
    args = parser.parse_args()

    report.print_setup()
    if args.accuracy:
        recordings = corpus.load_set(args.accuracy, args.speech, joined=True)
        measure_accuracy(args.model, recordings)
    else:
        recordings = [corpus.long_form(args.speech, args.minutes)]
        if args.memory:
            measure_memory(args.model, recordings[0], args.memory)
        else:
            measure_pace(args.model, recordings[0])
    report.print_credit(recordings)


if __name__ == "__main__":
    main()
