"""Whole processes in turn on long-form speech: start-up, model loading, media decoding and output count.

Stillvoice times every word; the peers do not. Run it on a quiet machine.
"""

import argparse
import json
import statistics
from pathlib import Path
from typing import Any

from benchmarks import corpus, machine, report, scoring
from benchmarks.cache import cache_folder
from benchmarks.corpus import Recording
from benchmarks.peers import Peers, add_peer_arguments
from benchmarks.systems import ACCURATE_PEER, FAST_PEERS, SYSTEMS, System, Worker


def interleave(
    systems: list[System], recording: Recording, language: str | None, rounds: int
) -> list[dict[str, Any]]:
    runs: dict[str, list[tuple[machine.Run, str]]] = {system.name: [] for system in systems}
    for number in range(rounds):
        # Each round starts with another system, so that drift favours none.
        first = number % len(systems)
        for system in systems[first:] + systems[:first]:
            run, text = system.run_whole(recording.path, language, recording.text)
            runs[system.name].append((run, text))
            report.progress(f"Round {number + 1}, {system.name}: {run.seconds:.1f} s, {run.peak_mb:.0f} MB")
    return [_summary(name, recording, made) for name, made in runs.items()]


def _summary(name: str, recording: Recording, runs: list[tuple[machine.Run, str]]) -> dict[str, Any]:
    seconds = statistics.median(run.seconds for run, _ in runs)
    return {
        "system": name,
        "seconds": round(seconds, 2),
        "rounds": [round(run.seconds, 2) for run, _ in runs],
        "cpu_seconds": round(statistics.median(run.cpu_seconds for run, _ in runs), 2),
        "real_time": round(recording.seconds / seconds, 2),
        "peak_mb": round(max(run.peak_mb for run, _ in runs)),
        "wer": statistics.median(_wer(recording, text) for _, text in runs),
    }


def _wer(recording: Recording, text: str) -> float:
    return round(100 * scoring.text_errors(recording, text).rate, 2)


def print_results(results: list[dict[str, Any]], yardstick_wer: float | None) -> None:
    peer_seconds = min((r["seconds"] for r in results if r["system"] in FAST_PEERS), default=None)
    rows = [
        [
            result["system"],
            f"{result['seconds']:.1f} ({min(result['rounds']):.1f} to {max(result['rounds']):.1f})",
            f"{result['real_time']:.1f}",
            f"{peer_seconds / result['seconds']:.2f}×" if peer_seconds else "",
            f"{result['peak_mb']:,}",
            f"{result['wer']:.2f}",
        ]
        for result in results
    ]
    if yardstick_wer is not None:
        rows.append([ACCURATE_PEER, "not timed", "", "", "", f"{yardstick_wer:.2f}"])
    header = ["System", "Median s (range)", "× real time", "Against the faster peer", "Peak MB", "WER %"]
    report.print_table(header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="base")
    parser.add_argument(
        "--systems",
        nargs="+",
        choices=SYSTEMS,
        default=["stillvoice:fast", "stillvoice:balanced", "stillvoice:accurate", *FAST_PEERS],
    )
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--minutes", type=float, help="keep the whole files that fit; default: all")
    parser.add_argument("--language", choices=["en", "auto"], default="en", help="the same for every system")
    parser.add_argument("--no-beam5", action="store_true", help=f"leave out the WER of {ACCURATE_PEER}")
    parser.add_argument("--json", type=Path, metavar="FILE", help="results for benchmarks.plot")
    corpus.add_speech_argument(parser)
    add_peer_arguments(parser)
    args = parser.parse_args()

    peers = Peers.from_arguments(args)
    systems = [System(name, args.model, peers) for name in dict.fromkeys(args.systems)]
    language = None if args.language == "auto" else args.language
    recording = corpus.long_form(args.speech, args.minutes)
    warm_up = min(corpus.load_set("long", args.speech), key=lambda candidate: candidate.seconds)
    for system in systems:
        report.progress(f"Warming up {system.name}")
        system.run_whole(warm_up.path, language)
    results = interleave(systems, recording, language, args.rounds)

    yardstick_wer = None
    if not args.no_beam5 and ACCURATE_PEER not in args.systems:
        with Worker(System(ACCURATE_PEER, args.model, peers)) as worker:
            yardstick_wer = _wer(recording, worker.cached(recording, language).text)
    peer_versions = peers.versions([*args.systems, *[ACCURATE_PEER] * (yardstick_wer is not None)])
    report.print_setup(peer_versions)
    print(f"Model: {args.model}. {recording.seconds / 60:.1f} minutes of speech in one file,", end=" ")
    print(f"language {args.language}, {args.rounds} interleaved rounds of whole processes.\n")
    print_results(results, yardstick_wer)
    report.print_credit([recording])
    document = {
        "model": args.model,
        "audio_seconds": round(recording.seconds, 1),
        "language": args.language,
        "hardware": machine.hardware(),
        "versions": machine.versions(),
        "peer_versions": peer_versions,
        "beam5_wer": yardstick_wer,
        "results": results,
    }
    path = args.json or cache_folder("results") / f"speed-{Path(args.model).name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document, indent=2) + "\n")
    report.progress(f"Wrote {path}")


if __name__ == "__main__":
    main()
