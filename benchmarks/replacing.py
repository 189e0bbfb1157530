"""How long it takes to replace a name throughout a large library, to undo that, and to clear the history.

    python -m benchmarks.replacing [--transcripts 3000] [--minutes 10] [--folder DIR]

The text is that of `benchmarks.review`. One name is a speaker in every transcript and is said twice in each;
another is so in every hundredth. All is undone again, so the library in `--folder` serves the next run.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from benchmarks.review import generate
from stillvoice.editing.rewrite import rewrite
from stillvoice.editing.substitution import Substitution
from stillvoice.library import Library, replacements
from stillvoice.library.replacing import Replacing

T = TypeVar("T")
EVERYWHERE, SELDOM = "Beatrix Kovacs", "Jakob Zimmer"


def fill(library: Library, count: int, minutes: float) -> None:
    with library.changing():
        for number in range(len(library.titles()), count):
            talk, names = generate(minutes / 60), (EVERYWHERE, f"Guest {number}" if number % 100 else SELDOM)
            segments = [replace(s, speaker=names[n // 5 % 2]) for n, s in enumerate(talk.segments)]
            for index, name in enumerate(names * 2):
                segments[index : index + 1] = rewrite([segments[index]], [name + segments[index].text])
            library.add(replace(talk, segments=tuple(segments)), None, f"Interview {number}")


def timed(what: str, work: Callable[[], T]) -> T:
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    print(f"| {what} | {time.perf_counter() - wall:.1f} | {time.process_time() - cpu:.1f} |", flush=True)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--transcripts", type=int, default=3000)
    parser.add_argument("--minutes", type=float, default=10, help="the length of each")
    parser.add_argument("--folder", type=Path, help="keep the library here, for the next run")
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        Library(Path(args.folder or scratch, "l.sqlite")) as library,
    ):
        fill(library, args.transcripts, args.minutes)
        print(f"The library takes {library.path.stat().st_size / 1e6:.0f} MB.\n")
        print("| Action | Seconds | CPU seconds |\n|---|---|---|")
        ids = list(library.titles())
        for name in SELDOM, EVERYWHERE:
            found = timed(f"Preview {name}", partial(Replacing, library, Substitution(name, "Eve Doe"), ids))
            timed(f"Replace its {len(found.preview.mentions):,} places", partial(found.carry_out, library))
            timed("Undo", partial(replacements.undo, library))
        for old, new in (EVERYWHERE, "Eve Doe"), ("Eve Doe", EVERYWHERE):
            Replacing(library, Substitution(old, new), ids).carry_out(library)
        timed("Clear the history of all", partial(replacements.clear_history, library, ids))


if __name__ == "__main__":
    main()
