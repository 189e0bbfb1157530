"""Markdown output shared by the benchmarks. Results go to stdout and progress to stderr."""

import sys
from collections.abc import Iterable, Sequence
from itertools import chain

from benchmarks import machine
from benchmarks.corpus import Recording


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def print_setup(peer_versions: str = "") -> None:
    print(f"Hardware: {machine.hardware()}.\n")
    print(f"Software: {machine.versions()}{f'; peers: {peer_versions}' if peer_versions else ''}.\n")


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in chain([header, ["---"] * len(header)], rows):
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def print_credit(recordings: Iterable[Recording]) -> None:
    corpora = {corpus for recording in recordings for corpus in recording.corpus.split(", ")}
    print(f"Audio: {', '.join(sorted(corpora))}.")
