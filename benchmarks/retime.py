"""How many cues start within 0.3 s of their right time after retiming, beside ffsubsync.

Each recording is transcribed once and kept in the cache; delete its `retime` folder after changing how
words are timed. ffsubsync is installed in an environment of its own there, and needs the `ffmpeg` program.
"""

import argparse
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import pysubs2

from benchmarks import machine
from benchmarks.cache import cache_folder
from benchmarks.corpus import add_speech_argument
from benchmarks.peers import install
from benchmarks.report import print_credit, print_table, progress
from benchmarks.retime_cases import SPLITS, TEXTS, TIMINGS, Case, Programme, cases
from stillvoice import Engine, OptionError, Options, Transcript, exports
from stillvoice.imports.subtitles import segments_of
from stillvoice.imports.transcripts import read_subtitles
from stillvoice.retiming import retime

FFSUBSYNC = "ffsubsync==0.5.1"
WITHIN = 0.3
#: Its default finds one offset and rate. The second also looks for cuts.
_PEERS = {"ffsubsync": [], "ffsubsync --split-penalty": ["--max-offset-seconds", "120", "--split-penalty"]}
# One process for all the cases, as starting one takes longer than a case does.
_RUN_PEER = """
import json, logging, sys
from ffsubsync.ffsubsync import make_parser, run
logging.disable(logging.CRITICAL)
for arguments in json.load(open(sys.argv[1])):
    run(make_parser().parse_args(arguments))
"""

#: Each cue's new start; None if the subtitles were refused.
Starts = list[float] | None


def written(case: Case) -> Path:
    subtitles = pysubs2.SSAFile()
    for number, line in enumerate(case.lines):
        # The number finds the cue again, whatever order a program writes.
        text = f'{line.text}<font color="#{number:06}"></font>'
        subtitles.append(pysubs2.SSAEvent(round(line.start * 1000), round(line.end * 1000), text))
    contents = subtitles.to_string("srt").encode()
    path = cache_folder("retime", case.programme.name) / f"{hashlib.sha256(contents).hexdigest()[:16]}.srt"
    path.write_bytes(contents)
    return path


def heard(programme: Programme, model: str) -> Transcript:
    path = cache_folder("retime") / f"{programme.name}.{model}.json"
    if not path.exists():
        progress(f"Transcribing {programme.name} with {model}")
        with Engine(model, "cpu") as engine:
            exports.save(engine.transcribe(programme.path, Options()).result(), path)
    return exports.load(path)


def ours(case: Case, speech: Transcript) -> Starts:
    file, _ = read_subtitles(written(case))
    try:
        return [segment.start for segment in retime(Transcript(tuple(segments_of(file))), speech).segments]
    except OptionError:
        return None


def theirs(all_cases: Sequence[Case], flags: list[str]) -> list[Starts]:
    """Only the wrong subtitles are run with its check of quality, which could refuse right ones too."""
    folder, jobs, outputs = cache_folder("retime"), [], []
    for case in all_cases:
        source, speech = written(case), folder / f"{case.programme.name}.npz"
        outputs.append(source.with_suffix(f".{len(flags)}.out.srt"))
        if not speech.exists() and not any(str(speech) in job for job in jobs):
            jobs.append([str(case.programme.path), "--serialize-speech"])
        if not outputs[-1].exists():
            check = ["--skip-sync-on-low-quality"] * (case.timing == "wrong")
            jobs.append(
                [
                    str(speech),
                    "-i",
                    str(source),
                    "-o",
                    str(outputs[-1]),
                    "--encoding",
                    "utf-8",
                    *check,
                    *flags,
                ]
            )
    (folder / "jobs.json").write_text(json.dumps(jobs))
    python = install("ffsubsync", [FFSUBSYNC])
    machine.measure([python, "-c", _RUN_PEER, folder / "jobs.json"], machine.child_environment())
    return list(map(_starts_in, outputs, all_cases))


def _starts_in(path: Path, case: Case) -> Starts:
    cues = read_subtitles(path, "utf-8")[0].cues
    found = {int(cue.cue.text.rpartition('"#')[2][:6]): cue.start.seconds for cue in cues}
    starts = [found.get(number, -1.0) for number in range(len(case.lines))]
    unmoved = all(abs(start - line.start) < 0.002 for start, line in zip(starts, case.lines, strict=True))
    return None if unmoved and case.timing == "wrong" else starts


def hits(case: Case, starts: Starts) -> list[bool]:
    """A refusal misses every cue."""
    pairs = zip(case.lines, starts or [-1.0] * len(case.lines), strict=True)
    return [abs(start - line.right) <= WITHIN for line, start in pairs if line.right is not None]


def _share(results: list[tuple[Case, Starts]]) -> str:
    counted = [hit for case, starts in results for hit in hits(case, starts)]
    return f"{100 * sum(counted) / len(counted):.1f}"


def report(all_cases: list[Case], systems: dict[str, list[Starts]]) -> None:
    def row(title: str, texts: Sequence[str], timings: Sequence[str]) -> list[str]:
        chosen = [i for i, case in enumerate(all_cases) if case.text in texts and case.timing in timings]
        results = [[(all_cases[i], starts[i]) for i in chosen] for starts in systems.values()]
        if timings == ["wrong"]:
            return [title, f"{len(chosen)} files", *(str(sum(s is None for _, s in r)) for r in results)]
        return [title, f"{sum(len(hits(all_cases[i], None)) for i in chosen):,} cues", *map(_share, results)]

    rows = [row(f"{text.capitalize()}, {timing}", [text], [timing]) for text in TEXTS for timing in TIMINGS]
    rows += [row("All", TEXTS, TIMINGS), row("Wrong subtitles refused", TEXTS, ["wrong"])]
    print_table(["Subtitles", "Size", *systems], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_speech_argument(parser)
    parser.add_argument("--model", nargs="+", default=["small"])
    parser.add_argument("--split", choices=SPLITS, default="held-out")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--no-peer", action="store_true", help="leave ffsubsync out")
    parser.add_argument(
        "--misses", action="store_true", help="list our cases that are under 95%%, or not refused"
    )
    args = parser.parse_args()
    all_cases = list(cases(args.split, args.speech, args.seeds))
    programmes = list(dict.fromkeys(case.programme for case in all_cases))
    systems: dict[str, list[Starts]] = {}
    for model in args.model:
        speech = {programme: heard(programme, model) for programme in programmes}
        systems[model] = [ours(case, speech[case.programme]) for case in all_cases]
        for case, starts in zip(all_cases, systems[model], strict=True) if args.misses else ():
            if case.timing == "wrong" and starts:
                progress(f"{model}: {case.name}: not refused")
            elif case.timing != "wrong" and float(share := _share([(case, starts)])) < 95:
                progress(f"{model}: {case.name}: {share if starts else 'refused'}")
    if not args.no_peer:
        systems |= {name: theirs(all_cases, flags) for name, flags in _PEERS.items()}
    report(all_cases, systems)
    print_credit(programmes)


if __name__ == "__main__":
    main()
