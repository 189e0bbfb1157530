"""Where the application itself keeps a name that has been replaced in the library."""

from collections.abc import Iterable

from stillvoice.editing.substitution import Substitution
from stillvoice_app.jobs.job import Job
from stillvoice_app.settings import Settings


def remains(names: Substitution, settings: Settings, jobs: Iterable[Job]) -> list[str]:
    """Phrases like those of the library's own list."""
    places = {
        "the glossary, in Settings": settings.glossary,
        "the prompt, in Settings": [settings.prompt],
        "jobs in the queue": {
            text
            for job in jobs
            for text in (job.title, job.recipe.options.prompt, *job.recipe.options.glossary)
        },
    }
    return [place for place, texts in places.items() if any(map(names.in_labels.search, texts))]
