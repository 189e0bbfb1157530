"""Stillvoice beside its peer for each kind of work. Every system times its words.

Rows time whole processes in interleaved rounds, except `-clip`, where the model is loaded already.
"""

import argparse
import statistics
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import corpus, latency, report, scoring, speed
from benchmarks.corpus import Recording
from benchmarks.peers import Peers, add_peer_arguments
from benchmarks.scoring import Tally
from benchmarks.systems import System, Worker

_SECONDS = {"6s": 6, "45s": 45, "8min": 480}
_CLIPS_A_ROUND = 5


class Row(NamedTuple):
    model: str
    #: "clip", or one of _SECONDS.
    length: str
    system: str
    peer: str


ROWS = {
    "parakeet-8min": Row("parakeet", "8min", "stillvoice:balanced", "onnx-asr:float32"),
    "parakeet-fast-8min": Row("parakeet", "8min", "stillvoice:fast", "onnx-asr:int8"),
    **{
        f"parakeet-{length}": Row("parakeet", length, "stillvoice:balanced", "onnx-asr:int8")
        for length in ("6s", "45s", "clip")
    },
    **{
        f"{model}-{length}": Row(model, length, "stillvoice:balanced", "faster-whisper:timed")
        for model, length in (("small", "6s"), ("small", "45s"), ("small", "8min"), ("base", "8min"))
    },
    "align-8min": Row("small", "8min", "stillvoice:align", "stillvoice:balanced"),
    "speakers-8min": Row("parakeet", "8min", "stillvoice:speakers", "stillvoice:balanced"),
}


def recording_of(seconds: float, speech: Path) -> Recording:
    """The read recording nearest to this length, or else clips joined up to it."""
    clips = corpus.load_set("clean", speech)
    nearest = min([*clips, *corpus.load_set("long", speech)], key=lambda r: abs(r.seconds - seconds))
    if abs(nearest.seconds - seconds) <= seconds / 20:
        return nearest
    parts: list[Recording] = []
    for clip in clips:
        if sum(part.seconds + corpus.PAUSE_SECONDS for part in parts) + clip.seconds <= seconds:
            parts.append(clip)
    return corpus.join(parts)


def _whole(
    systems: list[System], recording: Recording, warm_up: Recording, rounds: int
) -> list[dict[str, Any]]:
    for system in systems:
        system.run_whole(warm_up.path, warm_up.language, warm_up.text)
    return speed.interleave(systems, recording, recording.language, rounds)


def _loaded(systems: list[System], clips: list[Recording]) -> Iterator[dict[str, Any]]:
    with ExitStack() as stack:
        workers = [stack.enter_context(Worker(system)) for system in systems]
        for worker, answers in zip(workers, latency.interleave(workers, clips), strict=True):
            times = [seconds for seconds, _ in answers]
            errors = Tally.sum(map(scoring.text_errors, clips, [heard.text for _, heard in answers]))
            yield {
                "system": worker.system.name,
                "seconds": statistics.median(times),
                "rounds": times,
                "peak_mb": worker.peak_mb(),
                "wer": 100 * errors.rate,
            }


def measure(name: str, peers: Peers, speech: Path, rounds: int) -> list[list[str]]:
    """The row's two lines of the table."""
    row = ROWS[name]
    systems = [System(system, row.model, peers) for system in (row.system, row.peer)]
    if row.length == "clip":
        heard = latency.clips_by_fit(speech)[: _CLIPS_A_ROUND * rounds]
        results = list(_loaded(systems, heard))
    else:
        heard = [recording_of(_SECONDS[row.length], speech)]
        results = _whole(systems, heard[0], recording_of(_SECONDS["6s"], speech), rounds)
    return [
        [
            name,
            f"{statistics.median(recording.seconds for recording in heard):.1f}",
            result["system"],
            f"{result['seconds']:.2f} ({min(result['rounds']):.2f} to {max(result['rounds']):.2f})",
            f"{result['cpu_seconds']:.1f}" if result.get("cpu_seconds") else "",
            f"{results[-1]['seconds'] / result['seconds']:.2f}×",
            f"{result['peak_mb']:,.0f}",
            f"{result['wer']:.2f}",
        ]
        for result in results
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--rounds", type=int, default=3)
    corpus.add_speech_argument(parser)
    add_peer_arguments(parser)
    args = parser.parse_args()

    peers = Peers.from_arguments(args)
    report.print_setup(peers.versions(ROWS[name].peer for name in args.rows))
    print(f"{args.rounds} interleaved rounds of read English, with the language given.\n")
    report.print_table(
        ["Row", "Audio s", "System", "Median s (range)", "CPU s", "Speed", "Peak MB", "WER %"],
        (line for name in args.rows for line in measure(name, peers, args.speech, args.rounds)),
    )


if __name__ == "__main__":
    main()
