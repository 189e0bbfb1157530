"""Screens encoder shortcuts in minutes, where the accuracy gate takes hours.

The decoder is fed the exact encoder's tokens for a few windows, and its predictions are compared with those
that it made then. That is far steadier than a WER on so little speech. benchmarks.accuracy judges finalists.
"""

import argparse
import pickle
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import corpus, report
from benchmarks.cache import building, cache_folder
from stillvoice import Options
from stillvoice.recognizers.whisper.decoding.plan import plan
from stillvoice.recognizers.whisper.decoding.prompt import DecoderPrompt, feed_prompt
from stillvoice.recognizers.whisper.decoding.row import DecoderRow, Steps, run_rows
from stillvoice.recognizers.whisper.decoding.rules import Rules, log_sum_exp
from stillvoice.recognizers.whisper.decoding.search import search
from stillvoice.recognizers.whisper.recognizer import WhisperRecognizer
from stillvoice.speech.queue import WindowQueue
from stillvoice.speech.source import SpeechSource
from stillvoice.speech.window import Window
from stillvoice_models.base.progress import Monitor
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import cpu_profile
from stillvoice_models.store.opening import open_model
from stillvoice_models.whisper.graphs.encoder import EXACT, EncoderGraph, Shortcuts, Thinning
from stillvoice_models.whisper.stepper import StepShape

_LIKELIEST = 16
_WINDOWS_A_RECORDING = 2
#: For each token of a window, the likeliest tokens and their log-probabilities.
Predictions = list[tuple[Any, Any]]


def tuning_windows(speech: Path) -> Iterator[tuple[Window, str]]:
    for recording in corpus.tuning_part(speech):
        with SpeechSource(recording.path, Options()).windows(Monitor()) as windows:
            full = (window for window in windows if window.seconds > 15)
            yield from ((window, recording.language or "en") for window in islice(full, _WINDOWS_A_RECORDING))


def predictions(row: DecoderRow, language: str, exact: Predictions | None) -> Steps[Predictions]:
    prompt, rules = DecoderPrompt(language), Rules(row.vocabulary, timestamps=False)
    tokens = [ids[0] for ids, _ in exact] if exact else (yield from search(row, prompt, rules)).tokens
    prediction, _ = yield from feed_prompt(row, prompt, timestamps=False)
    found = []
    for place, token in enumerate(tokens):
        logits = prediction.logits[0]
        rules.apply(logits, tokens[:place])
        ids = exact[place][0] if exact else np.argsort(-logits)[:_LIKELIEST]
        found.append((ids, logits[ids] - log_sum_exp(logits)))
        prediction = yield [token]
    return found


def run(
    recognizer: WhisperRecognizer, shortcuts: Shortcuts, windows: list[tuple[Window, str]], exact: list[Any]
) -> list[Predictions]:
    network = recognizer.network(EncoderGraph(recognizer.model, shortcuts=shortcuts))
    given = zip((language for _, language in windows), exact, strict=True)
    queue, shape = WindowQueue(window for window, _ in windows), StepShape(rows=4, slots=256)
    found = list(
        run_rows(
            network,
            shape,
            recognizer.vocabulary,
            Monitor(),
            queue,
            lambda row, _: predictions(row, *next(given)),
        )
    )
    recognizer.close()
    return found


def divergence(exact: Predictions, other: Predictions) -> float:
    """The mean Kullback-Leibler divergence of a token, in thousandths of a nat."""
    pairs = zip(exact, other, strict=True)
    return 1000 * float(
        np.mean([np.exp(p) @ (p - q) - np.exp(p).sum() + np.exp(q).sum() for (_, p), (_, q) in pairs])
    )


def _thinning(text: str) -> Thinning:
    return Thinning(*map(int, text.split(":")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="base")
    parser.add_argument(
        "thinnings", nargs="*", type=_thinning, metavar="LAYER:N", help="drop one frame in N there"
    )
    corpus.add_speech_argument(parser)
    args = parser.parse_args()

    recognizer = WhisperRecognizer(open_model(args.model), Compiler(cpu_profile()))
    windows = list(tuning_windows(args.speech))
    saved = cache_folder("shortcuts") / f"{recognizer.fingerprint}.pickle"
    if not saved.exists():
        with building(saved) as partial:
            partial.write_bytes(pickle.dumps(run(recognizer, EXACT, windows, [None] * len(windows))))
    exact = pickle.loads(saved.read_bytes())
    rows, in_int8 = [], plan(recognizer.model, cpu_profile(), "fast", None, 0).encoder.shortcuts
    for thinning in (None, *args.thinnings):
        found = run(recognizer, replace(in_int8, thinning=thinning), windows, exact)
        each = list(map(divergence, exact, found))
        rows.append([str(thinning), f"{np.mean(each):.1f}", " ".join(f"{value:.0f}" for value in each)])
        report.progress(" | ".join(rows[-1]))
    report.print_table(["In int8, with", "Divergence", "By window"], rows)


if __name__ == "__main__":
    main()
