"""Draw speed against word error rate from the JSON files of benchmarks.speed, a panel a file."""

import argparse
import json
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

#: Label, colour and marker. A legend names them, since labels beside close points would overlap.
STYLES = {
    "stillvoice:fast": ("Stillvoice fast", "#0072b2", "^"),
    "stillvoice:balanced": ("Stillvoice balanced", "#0072b2", "o"),
    "stillvoice:accurate": ("Stillvoice accurate", "#0072b2", "s"),
    "stillvoice:exact": ("Stillvoice balanced, no shortcuts", "#56b4e9", "o"),
    "faster-whisper:batched": ("faster-whisper batched", "#d55e00", "D"),
    "faster-whisper:beam5": ("faster-whisper beam 5", "#d55e00", "P"),
    "genai": ("OpenVINO GenAI", "#555555", "X"),
}


def draw(axes: Axes, document: dict[str, Any]) -> None:
    results, yardstick = document["results"], document["beam5_wer"]
    for result in results:
        label, colour, marker = STYLES[result["system"]]
        axes.scatter(result["real_time"], result["wer"], s=70, c=colour, marker=marker, label=label, zorder=3)
    if yardstick is not None:
        label, colour, _ = STYLES["faster-whisper:beam5"]
        axes.axhline(yardstick, color=colour, linestyle="--", linewidth=1, label=f"{label} (not timed)")
    axes.set(
        title=f"{document['model']}, {document['audio_seconds'] / 60:.0f} minutes of speech",
        xlabel="× real time, whole process (right is faster)",
        ylabel="WER % (lower is better)",
        xlim=(0, 1.1 * max(result["real_time"] for result in results)),
        ylim=(0, 1.25 * max(yardstick or 1, *(result["wer"] for result in results))),
    )
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e6e6e6")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=Path("speed-against-wer.svg"))
    args = parser.parse_args()

    # Text stays text and ids stay the same, which keeps the file small and its diffs readable.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "stillvoice"})
    figure = Figure(figsize=(max(7, 4.5 * len(args.results)), 4.2), layout="constrained")
    entries = {}
    for axes, path in zip(figure.subplots(1, len(args.results), squeeze=False)[0], args.results, strict=True):
        draw(axes, json.loads(path.read_bytes()))
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(args.output, metadata={"Date": None})
    print(args.output)


if __name__ == "__main__":
    main()
