"""Word error rate of the NPU's graphs against the CPU's, on a computer with or without an NPU.

Without one they run on the CPU, directly and through the NPU plugin (NPUW), which leaves the CPU at its
default precision. This tests the graphs and the plumbing; benchmarks.fp16 tests the arithmetic.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace

from benchmarks import corpus, report, scoring
from benchmarks.corpus import Recording
from benchmarks.scoring import Tally
from stillvoice import Options
from stillvoice.recognizers.families import recognizer_for
from stillvoice.recognizers.recognizer import Recognizer
from stillvoice.runs.feeds import AllSpeech
from stillvoice.runs.journal import Journal
from stillvoice.runs.run import Run
from stillvoice_models.base.progress import Monitor
from stillvoice_models.runtime import profiles
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.store.opening import open_model

NPU_ON_CPU = replace(
    profiles.NPU,
    plugin="CPU",
    properties=profiles.REFERENCE_CPU.properties,
    decoder_properties=profiles.REFERENCE_CPU.decoder_properties,
)
NPU_THROUGH_NPUW = replace(
    profiles.NPU, properties={"NPU_USE_NPUW": "YES", "NPUW_DEVICES": "CPU", "NPUW_ONLINE_PIPELINE": "NONE"}
)


def add_arguments(parser: argparse.ArgumentParser, minutes: float) -> None:
    parser.add_argument("--model", default="base")
    parser.add_argument("--sets", default="clean,test-other", help=f"of {', '.join(corpus.WORD_SETS)}")
    parser.add_argument("--minutes", type=float, default=minutes, help="of speech, shared among the sets")
    corpus.add_speech_argument(parser)


def chosen_speech(args: argparse.Namespace) -> list[Recording]:
    """An even spread of each set's clips, joined into one recording for each language."""
    names, joined = args.sets.split(","), []
    for name in names:
        clips = corpus.load_set(name, args.speech)
        share = min(1.0, 60 * args.minutes / len(names) / sum(clip.seconds for clip in clips))
        count = max(1, round(share * len(clips)))
        clips = [clips[index * len(clips) // count] for index in range(count)]
        for language in dict.fromkeys(clip.language for clip in clips):
            joined.append(corpus.join([clip for clip in clips if clip.language == language]))
    return joined


def texts(recognizer: Recognizer, recordings: Sequence[Recording], options: Options) -> list[str]:
    journal, found = Journal(None, options, ""), []
    for recording in recordings:
        run = Run(recognizer, AllSpeech(recording.path, options), options, Monitor(), journal)
        found.append("".join(segment.text for segment in run.stages()))
    return found


def print_comparison(recordings: Sequence[Recording], results: dict[str, list[str]]) -> None:
    """Each system against the first."""
    tallies = {
        name: Tally.sum(map(scoring.text_errors, recordings, found)) for name, found in results.items()
    }
    (first, baseline), rows = next(iter(tallies.items())), []
    for name, tally in tallies.items():
        low, high = scoring.paired_interval(tally, baseline)
        difference = f"{100 * (tally.rate - baseline.rate):+.2f} ({100 * low:+.2f} to {100 * high:+.2f})"
        as_reference = (replace(r, text=text) for r, text in zip(recordings, results[first], strict=True))
        changed = Tally.sum(map(scoring.text_errors, as_reference, results[name])).amount
        rows.append(
            [
                name,
                f"{100 * tally.rate:.2f}",
                *([difference, f"{changed:.0f}"] if name != first else ["", ""]),
            ]
        )
    print(f"{sum(r.seconds for r in recordings) / 60:.1f} minutes, {baseline.size:.0f} words.\n")
    report.print_table(["", "WER", "difference (95% interval)", "words changed"], rows)
    report.print_credit(recordings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser, minutes=10)
    parser.add_argument("--hardware", action="store_true", help="use this computer's NPU")
    args = parser.parse_args()
    # Planned as for an accelerator, so that both take the same shortcuts.
    systems = {"CPU profile, float32": replace(profiles.REFERENCE_CPU, compiles_quickly=False)}
    if args.hardware:
        systems["NPU"] = profiles.NPU
    else:
        systems |= {"NPU profile on the CPU": NPU_ON_CPU, "NPU profile through NPUW": NPU_THROUGH_NPUW}
    model, recordings, results = open_model(args.model), chosen_speech(args), {}
    for name, profile in systems.items():
        report.progress(name)
        results[name] = texts(recognizer_for(model, Compiler(profile)), recordings, Options())
    report.print_setup()
    print(f"{model.name}: ", end="")
    print_comparison(recordings, results)


if __name__ == "__main__":
    main()
