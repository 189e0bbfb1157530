"""Time and peak memory of `stillvoice transcribe` on a recording, and on the same one repeated."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

from benchmarks import corpus, report
from benchmarks.audio import SAMPLE_RATE, read_samples
from benchmarks.cache import cache_folder
from benchmarks.peers import Peers
from benchmarks.systems import OURS, System


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="base")
    parser.add_argument("--system", choices=OURS, default="stillvoice:balanced")
    parser.add_argument("--minutes", type=float, default=30, help="length of the shorter recording")
    parser.add_argument("--times", type=int, default=10, help="how many times longer the other is")
    corpus.add_speech_argument(parser)
    args = parser.parse_args()

    system = System(args.system, args.model, Peers())
    speech = corpus.long_form(args.speech)
    samples = np.resize(read_samples(speech.path), round(args.minutes * 60 * SAMPLE_RATE))
    system.run_whole(corpus.long_form(args.speech, minutes=0).path, speech.language)
    runs = []
    with TemporaryDirectory(dir=cache_folder()) as folder:
        for repeats in (1, args.times):
            path = Path(folder, f"{repeats}.flac")
            with soundfile.SoundFile(path, "w", SAMPLE_RATE, 1, "PCM_16") as file:
                for _ in range(repeats):
                    file.write(samples)
            report.progress(f"Transcribing {args.minutes * repeats:g} minutes")
            run, text = system.run_whole(path, speech.language)
            runs.append((args.minutes * repeats, run.seconds, run.peak_mb, len(text.split())))

    report.print_setup()
    print(f"Model: {args.model}, {args.system}, whole processes. The word count shows nothing was skipped.\n")
    rows = [[f"{minutes:g}", f"{s:.1f}", f"{mb:,.0f}", f"{words:,}"] for minutes, s, mb, words in runs]
    rows.append([f"{longer / shorter:.2f}×" for shorter, longer in zip(*runs, strict=True)])
    report.print_table(["Minutes", "Seconds", "Peak MB", "Words"], rows)
    report.print_credit([speech])


if __name__ == "__main__":
    main()
