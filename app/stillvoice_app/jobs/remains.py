"""Where the application itself keeps a name that has been replaced in the library."""

from collections.abc import Iterable

from stillvoice.editing.substitution import Substitution
from stillvoice_app.jobs.job import Job
from stillvoice_app.settings import Settings
from stillvoice_models.base.phrases import phrase


def remains(names: Substitution, settings: Settings, jobs: Iterable[Job]) -> list[str]:
    """Phrases like those of the library's own list."""
    places = {
        # Translators: an item in a list of places where a name remains.
        phrase("the glossary, in Settings"): settings.glossary,
        # Translators: an item in a list of places where a name remains.
        phrase("the context, in Settings"): [settings.prompt],
        # Translators: an item in a list of places where a name remains.
        phrase("jobs in the queue"): {
            text
            for job in jobs
            for text in (job.title, job.recipe.options.prompt, *job.recipe.options.glossary)
        },
    }
    return [place for place, texts in places.items() if any(map(names.in_labels.search, texts))]
