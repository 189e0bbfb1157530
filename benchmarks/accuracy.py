"""Accuracy by set, each system paired with the last one named.

Transcripts are cached, so a stopped run resumes and the peer runs once.
After changing Stillvoice, pass --fresh.
"""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from benchmarks import corpus, report, scoring
from benchmarks.corpus import Recording
from benchmarks.peers import Peers, add_peer_arguments
from benchmarks.scoring import Tally
from benchmarks.systems import ACCURATE_PEER, OURS, TIMED_PEERS, System, Worker
from stillvoice.transcript import Transcript
from stillvoice_models.store.catalogue import CATALOGUE

Results = dict[str, list[tuple[Recording, Transcript]]]
_DETECTED_SETS = ("language-id", "nonspeech")
_FEWEST_BLOCKS = 5


@dataclass(frozen=True)
class Measure:
    label: str
    sets: Sequence[str]
    score: Callable[[Recording, Transcript], Tally]
    unit: str = "words"
    scale: float = 100
    decimals: int = 2

    def tally(self, results: Results) -> Tally:
        return Tally.sum(self.score(*result) for name in self.sets for result in results[name])


def _text_errors(recording: Recording, transcript: Transcript, kind: str | None = None) -> Tally:
    return scoring.text_errors(recording, transcript.text, kind)


def measures(sets: dict[str, list[Recording]]) -> Iterator[Measure]:
    for name in sets:
        if name == "zh-ja":
            yield Measure("CER %, zh-ja", [name], _text_errors, "characters")
        elif name not in _DETECTED_SETS:
            yield Measure(f"WER %, {name}", [name], _text_errors)
    pooled = [name for name in sets if name in corpus.WORD_SETS]
    if len(pooled) > 1:
        label = "all speech" if len(pooled) == len(corpus.WORD_SETS) else " + ".join(pooled)
        yield Measure(f"WER %, {label}", pooled, _text_errors)
    if "meetings" in sets:
        for kind in scoring.ERROR_KINDS:
            yield Measure(f"{kind} words %, meetings", ["meetings"], partial(_text_errors, kind=kind))
        label = "WER % with fillers counted, meetings"
        yield Measure(label, ["meetings"], lambda r, t: scoring.verbatim_errors(r, t.text))
    for name in ("aligned", "meetings"):
        if name in sets:
            yield Measure(f"Mean edge error ms, {name}", [name], scoring.edge_errors, "edges", 1000, 0)
            yield Measure(f"Edges within 100 ms %, {name}", [name], scoring.close_edges, "edges", 100, 1)
    if pooled:
        label = "Wrong words among the 5% most doubted %"
        yield Measure(label, pooled, scoring.doubted_errors, "wrong words", 100, 1)
    if "language-id" in sets:
        yield Measure("Language right %", ["language-id"], scoring.language_hits, "clips", 100, 1)
    if "nonspeech" in sets:
        clips = len(sets["nonspeech"])
        yield Measure(
            "Invented words", ["nonspeech"], lambda _, t: scoring.invented_words(t), "clips", clips, 0
        )


def transcribe_sets(system: System, sets: dict[str, list[Recording]], since: float) -> Results:
    results: Results = {}
    with Worker(system) as worker:
        for name, recordings in sets.items():
            results[name] = []
            for recording in recordings:
                language = None if name in _DETECTED_SETS else recording.language
                transcript = worker.cached(
                    recording, language, detect_only=name == "language-id", since=since
                )
                results[name].append((recording, transcript))
    return results


def within_languages(sets: dict[str, list[Recording]], model: str) -> dict[str, list[Recording]]:
    """Without the recordings in a language that the model would refuse."""
    if model not in CATALOGUE:
        return sets
    known = (None, *CATALOGUE[model].abilities.languages)
    kept = {name: [r for r in sets[name] if name in _DETECTED_SETS or r.language in known] for name in sets}
    return {name: recordings for name, recordings in kept.items() if recordings}


def row(measure: Measure, results: Sequence[Results]) -> list[str]:
    *others, baseline = (measure.tally(result) for result in results)

    def number(value: float, sign: str = "") -> str:
        return f"{value * measure.scale:{sign}.{measure.decimals}f}"

    cells = [measure.label, f"{baseline.size:,.0f} {measure.unit}"]
    for tally in others:
        low, high = scoring.paired_interval(tally, baseline)
        difference = f"{number(tally.rate - baseline.rate, '+')}; {number(low, '+')} to {number(high, '+')}"
        if len(tally.sizes) < _FEWEST_BLOCKS:
            difference = f"{number(tally.rate - baseline.rate, '+')}; too little for an interval"
        cells.append(f"{number(tally.rate)} ({difference})")
    return [*cells, number(baseline.rate)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="base")
    parser.add_argument(
        "--sets",
        nargs="+",
        choices=corpus.SETS,
        default=[*corpus.WORD_SETS, "zh-ja", *_DETECTED_SETS],
    )
    parser.add_argument(
        "--systems",
        nargs="+",
        choices=[*OURS, *TIMED_PEERS, ACCURATE_PEER],
        default=["stillvoice:balanced", "stillvoice:accurate", ACCURATE_PEER],
    )
    parser.add_argument("--joined", action="store_true", help="join short clips: about a third of the work")
    parser.add_argument(
        "--fresh",
        nargs="*",
        choices=OURS,
        help="redo Stillvoice's transcripts, or those of the systems named",
    )
    parser.add_argument("--no-table", action="store_true", help="only fill the cache")
    corpus.add_speech_argument(parser)
    add_peer_arguments(parser)
    args = parser.parse_args()

    peers, began = Peers.from_arguments(args), time.time()
    redone = () if args.fresh is None else args.fresh or OURS
    sets = {name: corpus.load_set(name, args.speech, joined=args.joined) for name in args.sets}
    sets = within_languages(sets, args.model)
    results = [
        transcribe_sets(System(name, args.model, peers), sets, since=began if name in redone else 0.0)
        for name in args.systems
    ]
    if args.no_table:
        return
    report.print_setup(peers.versions(args.systems))
    clips = "joined by language with 0.5 s pauses" if args.joined else "transcribed one by one"
    print(f"Model: {args.model}. Short clips were {clips} for WER and CER, with the language given.")
    print(f"In brackets: the difference from {args.systems[-1]} and its paired 95% bootstrap interval.\n")
    report.print_table(["Measure", "Size", *args.systems], [row(m, results) for m in measures(sets)])
    report.print_credit(recording for recordings in sets.values() for recording in recordings)


if __name__ == "__main__":
    main()
