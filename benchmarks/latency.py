"""How long a short clip takes with the model loaded, and what a quick answer costs in accuracy."""

import argparse
import statistics
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks import corpus, report, scoring
from benchmarks.corpus import Recording
from benchmarks.peers import Peers, add_peer_arguments
from benchmarks.scoring import Tally
from benchmarks.systems import FAST_PEERS, SYSTEMS, System, Worker
from stillvoice.transcript import Transcript

CLIP_SECONDS = 3.5
# Thread pools spin for up to 200 ms after their work, which would slow the next system.
SETTLE_SECONDS = 0.25


def clips_by_fit(speech: Path) -> list[Recording]:
    """The short clips, from the one nearest to CLIP_SECONDS."""
    return sorted(corpus.load_set("short", speech), key=lambda clip: abs(clip.seconds - CLIP_SECONDS))


def interleave(workers: list[Worker], clips: list[Recording]) -> list[list[tuple[float, Transcript]]]:
    """Each worker's seconds and transcript for each clip, once it is warm."""
    for worker in workers * 2:
        worker.timed(clips[0], clips[0].language)
    answers: list[list[tuple[float, Transcript]]] = [[] for _ in workers]
    for clip in clips:
        for worker, given in zip(workers, answers, strict=True):
            time.sleep(SETTLE_SECONDS)
            given.append(worker.timed(clip, clip.language))
    return answers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="base")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=["stillvoice:balanced", *FAST_PEERS])
    parser.add_argument("--timed", type=int, default=15, metavar="N", help="time the N clips nearest 3.5 s")
    parser.add_argument("--no-wer", action="store_true", help="skip the WER over all short clips")
    corpus.add_speech_argument(parser)
    add_peer_arguments(parser)
    args = parser.parse_args()

    peers, began = Peers.from_arguments(args), time.time()
    clips = clips_by_fit(args.speech)
    timed = clips[: args.timed]
    errors: dict[str, Tally] = {}
    with ExitStack() as stack:
        workers = {
            name: stack.enter_context(Worker(System(name, args.model, peers))) for name in args.systems
        }
        answers = interleave(list(workers.values()), timed)
        times = {
            name: [seconds for seconds, _ in given] for name, given in zip(workers, answers, strict=True)
        }
        for name, worker in {} if args.no_wer else workers.items():
            since = began if worker.system.ours else 0.0
            texts = [worker.cached(clip, clip.language, since=since).text for clip in clips]
            errors[name] = Tally.sum(map(scoring.text_errors, clips, texts))

    medians = {name: statistics.median(seconds) for name, seconds in times.items()}
    peer_seconds = min((medians[name] for name in FAST_PEERS if name in medians), default=None)
    report.print_setup(peers.versions(args.systems))
    shortest, longest = min(clip.seconds for clip in timed), max(clip.seconds for clip in timed)
    print(f"Model: {args.model}, loaded; language given. {len(timed)} clips of {shortest:.1f} to", end=" ")
    print(f"{longest:.1f} s, interleaved, from samples in memory to text.\n")
    report.print_table(
        [
            "System",
            "Median ms",
            "Slowest ms",
            "Against the faster peer",
            f"WER %, {len(clips)} clips under 6 s",
        ],
        [
            [
                name,
                f"{median * 1000:.0f}",
                f"{max(times[name]) * 1000:.0f}",
                f"{peer_seconds / median:.2f}×" if peer_seconds else "",
                f"{errors[name].rate * 100:.2f}" if errors else "",
            ]
            for name, median in medians.items()
        ],
    )
    report.print_credit(clips)


if __name__ == "__main__":
    main()
