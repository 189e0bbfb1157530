"""The queue on disk, so that it outlives the program."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from stillvoice.options import Options
from stillvoice_app.jobs.job import Job, Recipe, State
from stillvoice_app.versioned_file import VersionedFile, expect
from stillvoice_models.base.storage import home

VERSION = 1


class QueueFile:
    def __init__(self) -> None:
        self._file = VersionedFile(home() / "queue.json", "queue", VERSION)

    @property
    def problem(self) -> str | None:
        return self._file.problem

    def load(self) -> list[Job]:
        return self._file.read(_parse) or []

    def save(self, jobs: Sequence[Job]) -> None:
        # A folder's worth of jobs shares one recipe, whose glossary can be long.
        recipes: dict[Recipe, int] = {}
        rows = [
            {
                "source": str(job.media),
                "recipe": recipes.setdefault(job.recipe, len(recipes)),
                "title": job.title,
                "redo_of": job.redo_of,
                "state": job.state,
                "message": job.message,
                "fraction": job.fraction,
                "started": job.started,
            }
            for job in jobs
        ]
        stored = [{**vars(recipe), "options": vars(recipe.options)} for recipe in recipes]
        self._file.write({"recipes": stored, "jobs": rows})


def _parse(data: dict[str, Any]) -> list[Job]:
    recipes = [
        Recipe(expect(row["model"], str), expect(row["device"], str), Options(**row["options"]))
        for row in data["recipes"]
    ]
    hash(tuple(recipes))  # Refuses an option that holds a list where text belongs.
    return [
        Job(
            Path(row["source"]),
            recipes[row["recipe"]],
            expect(row["title"], str),
            redo_of=None if row["redo_of"] is None else expect(row["redo_of"], int),
            state=State.WAITING if row["state"] == State.RUNNING else State(row["state"]),
            message=expect(row["message"], str),
            fraction=min(1.0, max(0.0, expect(row["fraction"], float))),
            started=None if row["started"] is None else expect(row["started"], float),
        )
        for row in data["jobs"]
    ]
