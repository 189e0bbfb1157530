"""How well speakers are found: their count, DER, and the words that get the right one.

It needs the speaker models in the store. What they say of each recording is cached, so after the first run a
change to the clustering or the assignment is judged in seconds.
"""

import argparse
import hashlib
import json
import pickle
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks import corpus, machine, report, speaker_peer
from benchmarks.cache import building, cache_folder
from benchmarks.scoring import Tally
from benchmarks.speaker_mixes import PARTS
from benchmarks.speaker_scores import Turn, diarization_errors, right_words
from benchmarks.speaker_sets import SETS, Case, cases
from stillvoice.audio.reading import open_audio
from stillvoice.speakers import analysis
from stillvoice.speakers.blocks import BlockResult, cut_blocks
from stillvoice.speakers.diarization import Diarization
from stillvoice.speakers.labels import label
from stillvoice.transcript import Word
from stillvoice_models.base.progress import Monitor
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.speakers.model import SpeakerModels
from stillvoice_models.speakers.network import SpeakerNetwork, cpu_compiler
from stillvoice_models.store.speaker_models import open_speaker_models

#: The best of 0.5, 0.6, 0.7 and 0.8 on the tuning part.
PEER_THRESHOLD = 0.7


@dataclass(frozen=True)
class Found:
    turns: Sequence[Turn]
    #: For each word of the transcript.
    speakers: Sequence[Hashable]


def _models() -> SpeakerModels:
    return open_speaker_models(download=False, monitor=Monitor())


@cache
def _analyser(int8: bool) -> analysis.Analyser:
    profile = cpu_compiler().profile
    compiler = Compiler(profile if int8 else replace(profile, int8_products=None))
    return analysis.NetworkAnalyser(SpeakerNetwork(_models(), compiler))


def _cached(recording: Path, key: object, make: Callable[[], bytes]) -> bytes:
    digest = hashlib.sha256(recording.read_bytes() + repr(key).encode()).hexdigest()[:16]
    path = cache_folder("speakers", "results") / f"{recording.stem}-{digest}"
    if not path.exists():
        report.progress(f"Analysing {recording.name} for {key}")
        with building(path) as partial_file:
            partial_file.write_bytes(make())
    return path.read_bytes()


def analysed(recording: Path, int8: bool = True) -> list[BlockResult]:
    analyser = _analyser(int8)

    def analyse() -> bytes:
        blocks = cut_blocks(open_audio(recording).blocks())
        return pickle.dumps([analyser.analyse(block, lambda: None) for block in blocks])

    return pickle.loads(_cached(recording, (analyser.fingerprint, int8), analyse))


def _words(case: Case) -> list[Word]:
    return [word for segment in case.transcript.segments for word in segment.words]


def ours(case: Case, *, int8: bool = True, given_count: bool = False) -> Found:
    times = np.array([(word.start, word.end) for word in _words(case)])
    diarization = Diarization(analysed(case.path, int8), times, _count(case) if given_count else None)
    segments = label(case.transcript.segments, 0.0, diarization, lambda: None)
    return Found(list(diarization.turns()), [segment.speaker for segment in segments for _ in segment.words])


def run_peer(recording: Path, threshold: float, threads: int) -> dict:
    python, models = speaker_peer.install(cache_folder("sherpa")), _models().embedding.parent
    command = [python, "-m", "benchmarks.speaker_peer", models, recording, str(threshold), str(threads)]
    return json.loads(machine.measure(command, machine.child_environment()).output)


def peer(case: Case, threshold: float) -> Found:
    """sherpa-onnx gives only turns. A word gets the one that it overlaps most, or else the nearest."""
    key = speaker_peer.REQUIREMENTS[0], threshold
    turns = json.loads(
        _cached(case.path, key, lambda: json.dumps(run_peer(case.path, threshold, 1)).encode())
    )
    turns = turns["turns"] or [(0.0, 0.0, 0)]
    nearest = (max(turns, key=lambda t: min(t[1], w.end) - max(t[0], w.start)) for w in _words(case))
    return Found(turns, [speaker for _, _, speaker in nearest])


def _count(case: Case) -> int:
    return len({speaker for _, _, speaker in case.turns})


def _row(chosen: Sequence[Case], system: Callable[[Case], Found]) -> list[str]:
    results = [(case, system(case)) for case in chosen]
    right = sum(len(set(found.speakers)) == _count(case) for case, found in results)
    errors = Tally.sum(diarization_errors(case.turns, found.turns) for case, found in results)
    words = Tally.sum(right_words(case.speakers, found.speakers) for case, found in results)
    return [f"{right} of {len(chosen)}", f"{errors.rate * 100:.1f}", f"{words.rate * 100:.1f}"]


def _minutes(chosen: Iterable[Case]) -> float:
    return sum(case.transcript.duration for case in chosen) / 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PARTS, default="held-out")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--minutes", type=float, default=np.inf, help="stop each set once it is this long")
    parser.add_argument(
        "--peer", nargs="+", type=float, default=[], metavar="THRESHOLD", help="sherpa-onnx's"
    )
    parser.add_argument("--float32", action="store_true", help="also without int8 convolutions")
    parser.add_argument("--given-count", action="store_true", help="also with the true count given")
    corpus.add_speech_argument(parser)
    args = parser.parse_args()

    systems: dict[str, Callable[[Case], Found]] = {"Stillvoice": ours}
    systems |= {"Stillvoice, float32": partial(ours, int8=False)} if args.float32 else {}
    systems |= {"Stillvoice, count given": partial(ours, given_count=True)} if args.given_count else {}
    systems |= {f"sherpa-onnx at {value}": partial(peer, threshold=value) for value in args.peer}
    sets: dict[str, list[Case]] = {}
    for name in args.sets:
        for case in cases(name, args.part, args.speech):
            sets.setdefault(name, []).append(case)
            if _minutes(sets[name]) >= args.minutes:
                break
    sets["all"] = [case for chosen in sets.values() for case in chosen]
    rows = [
        [name, f"{_minutes(chosen):.0f}", title, *_row(chosen, system)]
        for name, chosen in sets.items()
        for title, system in systems.items()
    ]
    report.print_setup(speaker_peer.REQUIREMENTS[0] if args.peer else "")
    report.print_table(["Set", "Minutes", "System", "Count right", "DER %", "Words right %"], rows)
    print("Audio: LibriSpeech, AMI Meeting Corpus.")


if __name__ == "__main__":
    main()
