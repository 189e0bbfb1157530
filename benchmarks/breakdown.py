"""Where a long job's time goes. Steps wait for the encoder here, so that the parts add up to the whole."""

import argparse
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from benchmarks import corpus, report
from stillvoice import Engine, Options
from stillvoice.options import PRESETS
from stillvoice.recognizers.whisper import transcriber
from stillvoice.recognizers.whisper.decoding import row
from stillvoice.recognizers.whisper.decoding.row import _Task
from stillvoice_models.runtime import inference
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.whisper.encoder import Encoder
from stillvoice_models.whisper.stepper import Stepper

_TOKEN_WORK = "Python's work on each token"


class Timers:
    """Each call's time goes to its part, less that of the timed calls inside it."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = Counter()
        self.calls: dict[str, int] = Counter()
        self._open = ["Reading, finding speech and the rest"]
        self._since = time.perf_counter()

    def lap(self) -> None:
        now = time.perf_counter()
        self.seconds[self._open[-1]] += now - self._since
        self._since = now

    def wrap(self, owner: Any, name: str, part: str, within: str | None = None) -> None:
        function: Callable[..., Any] = getattr(owner, name)

        def timed(*arguments: Any, **settings: Any) -> Any:
            if within and self._open[-1] != within:
                return function(*arguments, **settings)
            self.lap()
            self._open.append(part)
            self.calls[part] += 1
            try:
                return function(*arguments, **settings)
            finally:
                self.lap()
                self._open.pop()

        setattr(owner, name, timed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="base")
    parser.add_argument("--preset", choices=PRESETS, default="balanced")
    parser.add_argument("--minutes", type=float, help="keep the whole files that fit; default: all")
    corpus.add_speech_argument(parser)
    args = parser.parse_args()

    recording, timers = corpus.long_form(args.speech, args.minutes), Timers()
    start_ahead = Encoder.start_ahead
    Encoder.start_ahead = lambda encoder, mel: (start_ahead(encoder, mel), encoder.wait(None))
    timers.wrap(Encoder, "start_ahead", "Encoder")
    timers.wrap(Compiler, "compile", "Compiling")
    timers.wrap(Encoder, "encode", "Encoder")
    timers.wrap(row, "log_mel", "Log-mel")
    timers.wrap(Stepper, "step", _TOKEN_WORK)
    timers.wrap(_Task, "advance", _TOKEN_WORK)
    timers.wrap(inference, "run", "Decoder steps", within=_TOKEN_WORK)
    timers.wrap(transcriber, "time_words", "Word times")
    with Engine(args.model, "cpu") as engine:
        engine.transcribe(recording.path, Options(language="en", preset=args.preset)).result()
    timers.lap()

    whole = sum(timers.seconds.values())
    report.print_setup()
    print(f"{args.model}, {args.preset}: {whole:.1f} s for {recording.seconds / 60:.1f} minutes.\n")
    rows = [
        [part, f"{seconds:.1f}", f"{seconds / whole:.1%}", f"{timers.calls[part]:,}"]
        for part, seconds in sorted(timers.seconds.items(), key=lambda entry: -entry[1])
    ]
    report.print_table(["Part", "Seconds", "Share", "Calls"], rows)


if __name__ == "__main__":
    main()
