"""What finding speakers costs in time and memory. It needs the speaker models in the store.

`beside` times whole processes with and without speakers, and sherpa-onnx on the same recordings.
`hours` runs the models on long recordings. `pieces` runs all that follows the models on still longer ones.
"""

import argparse
import sys
import time
import tracemalloc
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

from benchmarks import corpus, machine, report, speakers
from benchmarks.audio import SAMPLE_RATE, read_samples
from benchmarks.cache import cache_folder
from benchmarks.speaker_sets import Case, cases
from stillvoice import Transcript, exports
from stillvoice.speakers.blocks import BLOCK_CHUNKS, BLOCK_SECONDS, HOP, BlockResult
from stillvoice.speakers.diarization import Diarization
from stillvoice.speakers.labels import label

#: About as far from the original as another piece of the same voice is, so that no two repeats are the same.
_JITTER = 0.03


def _measure(*arguments: str | Path) -> tuple[float, float, float, str]:
    """Seconds, CPU seconds, peak MB and output."""
    command = [sys.executable, "-m", "stillvoice_app", *arguments, "--quiet"]
    run = machine.measure(command, machine.child_environment())
    return run.seconds, run.cpu_seconds, run.peak_mb, run.output


def beside(chosen: Sequence[Case], model: str, runs: int, peer: bool) -> None:
    rows = []
    for case in chosen:
        name, command = case.path.name, ["transcribe", case.path, "--model", model, "--device", "cpu"]
        report.progress(f"Timing {name}")
        pairs = [[_measure(*command, "--speakers", how)[:3] for how in ("off", "auto")] for _ in range(runs)]
        without, with_speakers = np.median(pairs, axis=0)
        rows.append([name, f"{model} alone", *(f"{value:,.1f}" for value in without), ""])
        ratio = with_speakers[0] / without[0]
        rows.append([name, "with speakers", *(f"{value:,.1f}" for value in with_speakers), f"{ratio:.2f}×"])
        if peer:
            seconds = speakers.run_peer(case.path, speakers.PEER_THRESHOLD, machine.cores())["seconds"]
            rows.append([name, "sherpa-onnx alone", *(f"{value:,.1f}" for value in seconds), "", ""])
    report.print_table(["Recording", "Run", "Seconds", "CPU seconds", "Peak MB", "Time"], rows)


def _repeated(transcript: Transcript, times: int) -> Transcript:
    def moved(item, shift: float):
        return replace(item, start=item.start + shift, end=item.end + shift)

    shifts = [number * round(transcript.duration) for number in range(times)]
    segments = (
        replace(moved(segment, shift), words=tuple(moved(word, shift) for word in segment.words))
        for shift in shifts
        for segment in transcript.segments
    )
    return replace(transcript, segments=tuple(segments), duration=transcript.duration * times)


def _times(case: Case, hours: float) -> int:
    return max(1, round(hours * 3600 / case.transcript.duration))


def hours(case: Case, lengths: Sequence[float]) -> None:
    samples = np.resize(read_samples(case.path), round(case.transcript.duration) * SAMPLE_RATE)
    rows = []
    for length in lengths:
        with TemporaryDirectory(dir=cache_folder()) as folder:
            media, saved = Path(folder, "long.flac"), Path(folder, "long.json")
            with soundfile.SoundFile(media, "w", SAMPLE_RATE, 1, "PCM_16") as file:
                for _ in range(_times(case, length)):
                    file.write(samples)
            exports.save(_repeated(case.transcript, _times(case, length)), saved)
            report.progress(f"Finding the speakers of {length:g} hours")
            *figures, text = _measure("speakers", media, saved)
        count = len({line.partition(":")[0] for line in text.splitlines() if line})
        rows.append([f"{length:g}", *(f"{value:,.0f}" for value in figures), str(count)])
    report.print_table(["Hours", "Seconds", "CPU seconds", "Peak MB", "Speakers"], rows)


def _blocks(once: Sequence[BlockResult], times: int) -> list[BlockResult]:
    random, blocks = np.random.default_rng(0), []
    for index in range(times * len(once)):
        block = once[index % len(once)]
        pieces, chunks = block.pieces.copy(), (index - block.index) * BLOCK_CHUNKS
        pieces["chunk"] += chunks
        pieces["first"] += chunks * HOP
        pieces["stop"] += chunks * HOP
        moved = pieces["embedding"] + random.normal(0, _JITTER, pieces["embedding"].shape)
        pieces["embedding"] = moved / np.linalg.norm(moved, axis=1, keepdims=True)
        blocks.append(replace(block, index=index, activity=block.activity.copy(), pieces=pieces))
    return blocks


def pieces(case: Case, lengths: Sequence[float]) -> None:
    once = speakers.analysed(case.path)[: round(case.transcript.duration / BLOCK_SECONDS)]

    def find(transcript: Transcript, times: int) -> tuple[int, int]:
        blocks = _blocks(once, times)
        words = np.array([(word.start, word.end) for s in transcript.segments for word in s.words])
        segments = label(transcript.segments, 0.0, Diarization(blocks, words), lambda: None)
        return sum(len(block.pieces) for block in blocks), len({segment.speaker for segment in segments})

    rows = []
    for length in lengths:
        transcript, began = _repeated(case.transcript, _times(case, length)), time.thread_time()
        counts = find(transcript, _times(case, length))
        seconds = time.thread_time() - began
        tracemalloc.start()
        find(transcript, _times(case, length))
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        rows.append([f"{length:g}", *(f"{count:,}" for count in counts), f"{seconds:.1f}", f"{peak:.0f}"])
    report.print_table(["Hours", "Pieces", "Speakers", "CPU seconds", "Peak MB allocated"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("beside", "hours", "pieces"))
    parser.add_argument("--hours", nargs="+", type=float, default=[1, 2])
    parser.add_argument("--model", default="small")
    parser.add_argument("--runs", type=int, default=3, help="of which the median is taken")
    parser.add_argument("--no-peer", dest="peer", action="store_false")
    corpus.add_speech_argument(parser)
    args = parser.parse_args()

    conversation, call = (next(cases(name, "held-out", args.speech)) for name in ("conversation", "call"))
    report.print_setup()
    if args.what == "beside":
        beside([call, conversation], args.model, args.runs, args.peer)
    else:
        (hours if args.what == "hours" else pieces)(conversation, args.hours)
    print("Audio: AMI Meeting Corpus, LibriSpeech.")


if __name__ == "__main__":
    main()
