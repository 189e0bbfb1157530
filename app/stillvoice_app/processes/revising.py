"""Work on a transcript in the library. The window applies each result, as a step to undo."""

from dataclasses import replace

from stillvoice import Engine, People
from stillvoice.editing.subtitles.times import Move
from stillvoice.library import Library
from stillvoice.transcript.lone_speaker import without_speakers
from stillvoice_app.processes.caller import Caller
from stillvoice_app.processes.messages import (
    FindSpeakers,
    NameSpeakers,
    RememberVoice,
    Retime,
    Retimed,
    SpeakersFound,
    SpeakersNamed,
    VoiceRemembered,
)


def find_speakers(task: FindSpeakers, caller: Caller) -> SpeakersFound:
    with Library() as library:
        transcript = replace(library.load(task.entry_id), notices=())
    with Engine(device=task.device, download=task.download, threads=task.threads) as engine:
        found = engine.find_speakers(
            without_speakers(transcript) if task.afresh else transcript,
            task.media,
            task.count or "auto",
            on_progress=caller.report,
            cancel=caller.cancel,
            resume=True,
        )
    return SpeakersFound(found.segments, found.notices, found.voice_matches)


def name_speakers(task: NameSpeakers, caller: Caller) -> SpeakersNamed:
    with Library() as library:
        transcript = library.load(task.entry_id)
    with People(task.device, download=task.download, threads=task.threads) as people:
        named = people.name_speakers(transcript, task.media, on_progress=caller.report, cancel=caller.cancel)
    return SpeakersNamed(named.voice_matches)


def remember_voice(task: RememberVoice, caller: Caller) -> VoiceRemembered:
    with Library() as library:
        transcript = library.load(task.entry_id)
    with People(task.device, download=task.download, threads=task.threads) as people:
        person = people.add_speaker(
            task.name, task.media, transcript, on_progress=caller.report, cancel=caller.cancel
        )
    return VoiceRemembered(person)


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
