"""What `stillvoice doctor --benchmark` found, as Markdown with nothing personal in it."""

import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from stillvoice_models.base.storage import home
from stillvoice_models.store.catalogue import CATALOGUE, SPEAKERS

if TYPE_CHECKING:
    from stillvoice.diagnosis import DeviceReport, GraphReport


def public_name(model: str) -> str:
    """The name of somebody's own model can tell who they are, or what they work on."""
    return model if model.removesuffix(" (accurate)") in (*CATALOGUE, SPEAKERS) else "a model of your own"


def without_paths(line: str) -> str:
    """Drivers' messages may quote a file, whose path holds the user's name."""
    user = os.path.expanduser("~")  # noqa: PTH111 (never raises)
    for folder in sorted({str(home()), user, sys.prefix, tempfile.gettempdir()}, key=len, reverse=True):
        if len(parts := [re.escape(part) for part in re.split(r"[\\/]+", folder)]) > 1 and parts[-1]:
            line = re.sub(r"[\\/]+".join(parts) + r"[^\s'\")]*", "PATH", line, flags=re.I)
    return line


def findings(reports: Sequence["DeviceReport"], model: str, passage_seconds: float) -> Iterator[str]:
    """The CPU's report comes first."""
    cpu, *accelerators = reports
    yield from ("", f"Model: {model}, on windows that hold {passage_seconds:.0f} s of speech", "")
    fall_backs = {None: "", True: "works", False: "failed"}
    speeds = (
        (r.name, f"{r.seconds:.2f}", f"{passage_seconds / r.seconds:.1f}", fall_backs[r.fell_back])
        if r.seconds
        else (r.name, "failed", "", "")
        for r in reports
    )
    yield from _table(("device", "seconds a window", "x real time", "forced fall-back"), speeds)
    if graphs := [(report.name, *_cells(graph)) for report in accelerators for graph in report.graphs]:
        yield from ("", *_table(("device", "graph", "compile", "against the CPU"), graphs))
    if problems := [f"- {problem}" for report in reports for problem in dict.fromkeys(report.problems)]:
        yield from ("", *problems)
    yield ""
    for report in accelerators:
        yield f"Verdict: {_verdict(report, cpu)}"
    if not accelerators:
        state = "gets the clips wrong with this model" if cpu.problems else "works"
        yield f"Verdict: The CPU {state}, and there is no NPU or GPU to try."


def _verdict(report: "DeviceReport", cpu: "DeviceReport") -> str:
    name = report.name.upper()
    if not report.seconds or not cpu.seconds:
        return f"The {name} does not work with this model; use the CPU, and please report this."
    speed = f"It is {cpu.seconds / report.seconds:.1f} times as fast as the CPU."
    if report.problems:
        return f"The {name} works only in part; use the CPU, and please report this. {speed}"
    return f"The {name} works: every graph agrees with the CPU, which takes over if it fails. {speed}"


def _cells(graph: "GraphReport") -> tuple[str, str, str]:
    compiled = "" if graph.compile_seconds is None else f"{graph.compile_seconds:.0f} s"
    if graph.likeness is None:
        return graph.name, compiled, "failed"
    return graph.name, compiled or "cached", "same" if graph.likeness == 1 else f"{graph.likeness:.1%} alike"


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    first, *rest = (f"| {' | '.join(row)} |" for row in (heads, *rows))
    return [first, "|---" * len(heads) + "|", *rest]
