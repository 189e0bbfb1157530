"""Finding the right times for subtitles in the library. The window applies them, as a step to undo."""

from dataclasses import replace

from stillvoice import Engine
from stillvoice.editing.subtitles.times import Move
from stillvoice.library import Library
from stillvoice_app.processes.caller import Caller
from stillvoice_app.processes.messages import Retime, Retimed


def retime(task: Retime, caller: Caller) -> Retimed:
    with Library() as library:
        subtitles = replace(library.load(task.entry_id), notices=())
    recipe = task.recipe
    with Engine(recipe.model, recipe.device, download=False, threads=task.threads) as engine:
        retimed = engine.retime(
            task.media,
            subtitles,
            recipe.options,
            on_progress=caller.report,
            cancel=caller.cancel,
            resume=True,
        )
    pairs = zip(subtitles.segments, retimed.segments, strict=True)
    return Retimed(tuple(Move(old.start, old.end, new.start, new.end) for old, new in pairs), retimed.notices)
