"""What the actions of `stillvoice library` and `stillvoice people` print."""

import argparse
import json
from collections.abc import Iterable

from stillvoice import OptionError
from stillvoice_app.cli import streams


def table(rows: Iterable[tuple[object, ...]]) -> list[str]:
    """The last column is the user's text, whose width on a terminal can't be known."""
    cells = [list(map(str, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join([*map(str.rjust, row[:-1], widths), row[-1]]) for row in cells]


def print_result(args: argparse.Namespace, value: object, lines: Iterable[str]) -> None:
    # JSON in ASCII, which no terminal obeys and every shell passes on unharmed.
    shown = [json.dumps(value)] if args.json else map(streams.printable, lines)
    streams.write_output("".join(f"{line}\n" for line in shown).encode())


def require_known(ids: Iterable[int], known: Iterable[int]) -> None:
    if absent := sorted(set(ids) - set(known)):
        raise OptionError(f"The library has no transcript {absent[0]}; see `stillvoice library list`.")
