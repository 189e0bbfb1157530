"""How the library copes with 1,000 hours: searching, listing, backing up and deleting.

    python -m benchmarks.library [--hours 1000] [--folder DIR]

The text is that of `benchmarks.review`, in transcripts of an hour with two speakers and 20 notes each.
Every tenth is in Han characters. Each search opens the library anew and asks for 200 hits, as in the window.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.review import HAN, LATIN, ZIPF, chance, generate
from stillvoice import Highlight
from stillvoice.library import Library, backup_file, folders
from stillvoice_app.gui.sidebar.library_rows import MAX_HITS


def fill(library: Library, hours: int) -> None:
    for hour in range(len(library.entries()), hours):
        talk = generate(1, HAN if hour % 10 == 9 else LATIN)
        names = "Interviewer", f"Guest {hour}"
        segments = tuple(replace(s, speaker=names[n // 5 % 2]) for n, s in enumerate(talk.segments))
        notes = tuple(
            Highlight(s.start, s.end, s.text, "".join(chance.choices(LATIN, cum_weights=ZIPF, k=10)))
            for s in segments[:740:37]
        )
        library.add(replace(talk, segments=segments, highlights=notes), None, f"Interview {hour}")


def queries(library: Library) -> dict[str, list[str]]:
    chance.seed(2)
    oldest = [[word.word for word in segment.words] for segment in library.segments(1, 0, 20)]
    return {
        "the commonest words": LATIN[:5],
        "a rare word": LATIN[-5:],
        "the first two letters of a word": [word[:3] for word in LATIN[100:105]],
        "two of the commonest words": [LATIN[n] + LATIN[n + 1] for n in range(5)],
        "six common words, seldom together": ["".join(chance.sample(LATIN[:30], 6)) for _ in range(5)],
        "a common word and an absent one": [word + " zzzz" for word in LATIN[:5]],
        "two common words and an absent one": [LATIN[0] + word + " zzzz" for word in LATIN[:5]],
        "an absent word, then two letters": ["zzzz" + word[:3] for word in LATIN[:5]],
        "a rare word, then the commonest": [word + LATIN[0] for word in LATIN[3000:8000:1000]],
        "one or two Han characters": HAN[:6],
        "six words across two segments": ["".join(oldest[n][-3:] + oldest[n + 1][:3]) for n in range(5)],
        "16 words across three segments": [
            "".join(oldest[n][-2:] + oldest[n + 1] + oldest[n + 2][:2]) for n in range(10, 15)
        ],
        "a title or a speaker": ["interview", "interview 12", "interviewer", "guest", "guest 12"],
    }


def report(what: str, works: Iterable[Callable[[], object]]) -> None:
    walls, cpus = [], []
    for work in works:
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        walls.append(1000 * (time.perf_counter() - wall))
        cpus.append(1000 * (time.process_time() - cpu))
    print(f"| {what} | {statistics.median(walls):.0f} | {max(walls):.0f} | {max(cpus):.0f} |", flush=True)


def search(path: Path, text: str) -> None:
    with Library(path) as library:
        library.search(text, MAX_HITS + 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, default=1000, help="the size of the library")
    parser.add_argument("--folder", type=Path, help="keep the library here, for the next run")
    parser.add_argument("--search-only", action="store_true")
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        Library(Path(args.folder or scratch, "l.sqlite")) as library,
    ):
        fill(library, args.hours)
        print(f"The library takes {library.path.stat().st_size / 1e6:.0f} MB.\n")
        print("| Action | Median, ms | Slowest, ms | Most CPU time, ms |\n|---|---|---|---|")
        for what, texts in queries(library).items():
            report(f"Search: {what}", [partial(search, library.path, text) for text in texts])
        if not args.search_only:
            report("List by title", [lambda: folders.in_order(library.entries(), "title")] * 5)
            report("Back up", [partial(backup_file.write, library, Path(scratch, "backup.zip"))])
            report("Delete a transcript", [partial(library.delete, e.id) for e in library.entries()[:5]])


if __name__ == "__main__":
    main()
