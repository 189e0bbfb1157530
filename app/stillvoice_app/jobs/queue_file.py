"""The queue on disk, so that it outlives the program."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from stillvoice_app.base.typed_json import convert
from stillvoice_app.base.versioned_file import VersionedFile
from stillvoice_app.jobs.job import Job, State
from stillvoice_app.settings import Recipe

VERSION = 1


class _StoredJob(Struct):
    source: Path
    #: Its place among the stored recipes.
    recipe: int
    title: str
    redo_of: int | None
    state: State
    message: str
    fraction: float
    started: float | None


class QueueFile(VersionedFile):
    def __init__(self) -> None:
        super().__init__("queue.json", "queue", VERSION)

    def load(self) -> list[Job]:
        return self.read(_parse) or []

    def save(self, jobs: Sequence[Job]) -> None:
        # A folder's worth of jobs shares one recipe, whose glossary can be long.
        recipes: dict[Recipe, int] = {}
        rows = []
        for job in jobs:
            facts = job.title, job.redo_of, job.state, job.message, job.fraction, job.started
            rows.append(_StoredJob(job.media, recipes.setdefault(job.recipe, len(recipes)), *facts))
        self.write({"recipes": list(recipes), "jobs": rows})


def _parse(data: dict[str, Any]) -> list[Job]:
    recipes, jobs = convert(data["recipes"], list[Recipe]), []
    for row in convert(data["jobs"], list[_StoredJob]):
        state = State.WAITING if row.state == State.RUNNING else row.state
        facts = row.title, row.redo_of, state, row.message, min(1.0, max(0.0, row.fraction)), row.started
        jobs.append(Job(row.source, recipes[row.recipe], *facts))
    return jobs
