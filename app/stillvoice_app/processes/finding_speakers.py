"""Finding the speakers of a transcript in the library. The window applies them, as a step to undo."""

from dataclasses import replace

from stillvoice import Engine
from stillvoice.library import Library
from stillvoice_app.processes.caller import Caller
from stillvoice_app.processes.messages import FindSpeakers, SpeakersFound


def find_speakers(task: FindSpeakers, caller: Caller) -> SpeakersFound:
    with Library() as library:
        transcript = library.load(task.entry_id)
    segments = tuple(replace(s, speaker=None) if task.afresh else s for s in transcript.segments)
    with Engine(device=task.device, download=task.download, threads=task.threads) as engine:
        found = engine.find_speakers(
            replace(transcript, segments=segments, notices=()),
            task.media,
            task.count or "auto",
            on_progress=caller.report,
            cancel=caller.cancel,
            resume=True,
        )
    return SpeakersFound(found.segments, found.notices)
