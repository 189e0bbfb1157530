"""Live captions at real pace: how soon words show and are confirmed, their accuracy, and their cost."""

import argparse
import statistics
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import psutil
from numpy.typing import NDArray

import stillvoice
from benchmarks import corpus, report, scoring
from benchmarks.audio import SAMPLE_RATE, read_samples
from stillvoice import Live, Options, Word
from stillvoice.live.analyser import CHUNK, Analyser, Chunk
from stillvoice.live.caption_reader import CaptionReader
from stillvoice.live.captioner import Captioner
from stillvoice.recognizers.loading import Recognizers
from stillvoice_models.base.progress import Monitor

Samples = NDArray[np.float32]

BLOCK = SAMPLE_RATE // 50
#: A guess is the same word as a confirmed one if it is spelt alike and ends this close to it.
SAME_WORD_SECONDS = 0.5


@dataclass
class Timeline:
    #: Each with the time since the audio began.
    guesses: list[tuple[Word, float]] = field(default_factory=list)
    confirmed: list[tuple[Word, float]] = field(default_factory=list)
    most_lag: float = 0.0

    @property
    def text(self) -> str:
        return "".join(word.word for word, _ in self.confirmed)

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


def on_one_core(recognizers: Recognizers, options: Options, samples: Samples) -> Timeline:
    """By a clock that runs on CPU time and skips the waits, so that other programs change nothing."""
    timeline, seconds = Timeline(), len(samples) / SAMPLE_RATE
    reader = CaptionReader(recognizers, options, Monitor(), time.process_time)
    reader.warm_up()
    analyser, ahead = Analyser(), -time.process_time()

    def now() -> float:
        return time.process_time() + ahead

    def chunks() -> Iterator[Chunk]:
        nonlocal ahead
        for start in range(0, len(samples), CHUNK):
            ahead += max(0.0, min(seconds, (start + CHUNK) / SAMPLE_RATE) - now())
            yield analyser.analyse(samples[start : start + CHUNK])

    for step in Captioner(reader).steps(chunks(), lambda: min(seconds, now())):
        timeline.guesses += [(word, now()) for word in step.provisional]
        timeline.confirmed += [(word, now()) for word in step.confirmed]
    return timeline


def spread(delays: Sequence[float]) -> str:
    return f"{statistics.median(delays):.2f} s ({np.percentile(delays, 90):.2f} s)"


def measure_pace(model: str, recording: corpus.Recording, *, detect: bool) -> None:
    samples, options = read_samples(recording.path), Options(language=None if detect else recording.language)
    report.progress(f"Playing {recording.seconds:.0f} s at real pace")
    with Live(model, options, device="cpu") as live:
        live.load()
        began = time.process_time()
        timeline = at_real_pace(live, samples)
        load = (time.process_time() - began) / recording.seconds
        print(f"Model: {live.result().model}; {recording.seconds:.0f} s at real pace.\n")
    report.print_table(
        ["Measure", "Result"],
        [
            ["A word shows after its end: median (90th percentile)", spread(timeline.shown_after())],
            ["It is confirmed", spread(timeline.confirmed_after())],
            ["Most lag", f"{timeline.most_lag:.2f} s"],
            ["WER", f"{scoring.text_errors(recording, timeline.text).rate:.1%}"],
            ["Cores busy", f"{load:.2f}"],
        ],
    )


def measure_accuracy(model: str, recordings: Sequence[corpus.Recording], *, detect: bool) -> None:
    live, whole, delays = [], [], []
    recognizers = Recognizers(model, "cpu", "static", True)
    with stillvoice.Engine(model, "cpu") as engine:
        for recording in recordings:
            samples = read_samples(recording.path)
            options = Options(language=None if detect else recording.language)
            timeline = on_one_core(recognizers, options, samples)
            delays += timeline.confirmed_after()
            live.append(scoring.text_errors(recording, timeline.text))
            whole.append(scoring.text_errors(recording, engine.transcribe(samples, options).result().text))
            report.progress(f"{recording.name}: {live[-1].rate:.1%} live, {whole[-1].rate:.1%} whole")
    seconds = sum(recording.seconds for recording in recordings)
    rates = [f"{scoring.Tally.sum(tallies).rate * 100:.1f}" for tallies in (live, whole)]
    report.print_table(
        ["Model", "Seconds", "WER % live", "WER % whole", "Confirmed on one core: median (90th percentile)"],
        [[model, f"{seconds:.0f}", *rates, spread(delays)]],
    )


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
    parser.add_argument("--model", default="parakeet")
    parser.add_argument("--set", default="meetings", choices=corpus.SETS, help="(default: meetings)")
    parser.add_argument("--minutes", type=float, default=3, help="the most speech to play (default: 3)")
    parser.add_argument("--detect", action="store_true", help="let it detect the language")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--memory", type=int, nargs="?", const=60, metavar="MINUTES", help="memory over an hour"
    )
    mode.add_argument("--accuracy", action="store_true", help="against whole files, without the waits")
    corpus.add_speech_argument(parser)
    args = parser.parse_args()

    report.print_setup()
    recordings = corpus.load_set(args.set, args.speech, joined=True)
    ends = np.cumsum([recording.seconds for recording in recordings])
    recordings = recordings[: max(1, int((ends <= args.minutes * 60 + 1).sum()))]
    if args.accuracy:
        measure_accuracy(args.model, recordings, detect=args.detect)
    elif args.memory:
        measure_memory(args.model, recordings[0], args.memory)
    else:
        measure_pace(args.model, corpus.join(recordings), detect=args.detect)
    report.print_credit(recordings)


if __name__ == "__main__":
    main()
