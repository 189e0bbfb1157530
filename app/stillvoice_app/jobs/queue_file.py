"""The queue on disk, so that it outlives the program."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from stillvoice.editing.operations import Stretch
from stillvoice_app.base.typed_json import UNREADABLE, convert
from stillvoice_app.base.versioned_file import VersionedFile
from stillvoice_app.jobs.job import Job, State
from stillvoice_app.settings import Recipe
from stillvoice_models.base.phrases import counted, phrase_from_dict, phrase_to_dict

VERSION = 1


class _StoredJob(Struct, omit_defaults=True):
    source: Path
    #: Its place among the stored recipes.
    recipe: int
    title: str
    redo_of: int | None
    state: State
    message: str
    fraction: float
    started: float | None
    added_with: int | None = None
    stretches: tuple[Stretch, ...] = ()
    #: What shows `message` in another language. If it is not understood, the English is shown.
    phrase: Any = None


class QueueFile(VersionedFile):
    def __init__(self) -> None:
        super().__init__("queue.json", VERSION)

    def load(self) -> list[Job]:
        return self.read(self._parse) or []

    def save(self, jobs: Sequence[Job]) -> None:
        # A folder's worth of jobs shares one recipe, whose glossary can be long.
        recipes: dict[Recipe, int] = {}
        rows = []
        for job in jobs:
            title, message = map(str.__str__, (job.title, job.message))  # as plain text, if they are phrases
            facts = title, job.redo_of, job.state, message, job.fraction, job.started
            own = recipes.setdefault(job.recipe, len(recipes))
            added_with = recipes.setdefault(job.added_with, len(recipes)) if job.added_with else None
            rows.append(
                _StoredJob(job.media, own, *facts, added_with, job.stretches, phrase_to_dict(job.message))
            )
        self.write({"recipes": list(recipes), "jobs": rows})

    def _parse(self, data: dict[str, Any]) -> list[Job]:
        """A job that is not understood loses only itself."""
        recipes, rows, jobs = {}, convert(data["jobs"], list), []
        for place, recipe in enumerate(convert(data["recipes"], list)):
            with suppress(*UNREADABLE):
                recipes[place] = convert(recipe, Recipe)
        for row in rows:
            with suppress(*UNREADABLE):
                jobs.append(_job(convert(row, _StoredJob), recipes))
        if lost := len(rows) - len(jobs):
            self.note_partly_read(
                counted(
                    "The queue was damaged, and {count} of its {total} jobs must be added again.",
                    "The queue was damaged, and {count} of its {total} jobs must be added again.",
                    lost,
                    total=len(rows),
                )
            )
        return jobs


def _job(row: _StoredJob, recipes: dict[int, Recipe]) -> Job:
    state = State.WAITING if row.state == State.RUNNING else row.state
    message = phrase_from_dict(row.message, row.phrase)
    facts = row.title, row.redo_of, state, message, min(1.0, max(0.0, row.fraction)), row.started
    added_with = None if row.added_with is None else recipes.get(row.added_with)
    return Job(row.source, recipes[row.recipe], *facts, added_with, stretches=row.stretches)
