"""Giving a transcript's numbered speakers the names of the people that they are."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from stillvoice.audio.reading import Audio
from stillvoice.errors import FileError
from stillvoice.people.listening import excerpt, hear
from stillvoice.people.matching import match
from stillvoice.people.store import Record, Store
from stillvoice.people.voices import Voice
from stillvoice.speakers.analysis import Analyser
from stillvoice.transcript import Notice, Transcript
from stillvoice.transcript.speaker_names import is_numbered
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.base.progress import Monitor, Progress

#: How much of each speaker is heard, where they have not been already.
_EXCERPT_SECONDS = 24.0

#: Gives the voices of a transcript's speakers. It is called only if there is somebody to compare them with.
Voices = Callable[[], dict[str, Voice]]


def unnamed(transcript: Transcript) -> list[str]:
    speakers = dict.fromkeys(segment.speaker for segment in transcript.segments)
    return [speaker for speaker in speakers if speaker and is_numbered(speaker)]


def named(transcript: Transcript, records: Sequence[Record], voices: Voices) -> Transcript:
    """A name that is there stays, and goes to nobody else."""
    if not (records and (wanted := unnamed(transcript))):
        return replace(transcript, voice_matches=())
    taken = {segment.speaker for segment in transcript.segments if segment.speaker}
    matches = match({speaker: v for speaker, v in voices().items() if speaker in wanted}, records, taken)
    if transcript.pseudonymised:  # The name may be the very one that was taken out.
        matches = [replace(found, sure=False) for found in matches]
    names: dict[str | None, str] = {found.speaker: found.name for found in matches if found.sure}
    segments = (
        replace(s, speaker=names[s.speaker]) if s.speaker in names else s for s in transcript.segments
    )
    return replace(transcript, segments=tuple(segments), voice_matches=tuple(matches))


def named_if_possible(transcript: Transcript, voices: Voices) -> Transcript:
    """For a job, which must not lose its speakers to a fault of the store."""
    try:
        return named(transcript, Store().records(), voices)
    except FileError as error:
        return without_names(transcript, error)


def without_names(transcript: Transcript, cause: Exception) -> Transcript:
    notice = Notice("speakers", sentences(phrase("Nobody was named by their voice."), str(cause)))
    return replace(transcript, notices=(*transcript.notices, notice))


def listen(transcript: Transcript, audio: Audio, analyser: Analyser, monitor: Monitor) -> dict[str, Voice]:
    """The voices of its numbered speakers."""
    speakers, voices = unnamed(transcript), {}
    with analyser.working(monitor):
        for done, speaker in enumerate(speakers):
            monitor.report(Progress("speakers", done, len(speakers), analyser.device))
            said = excerpt(transcript, speaker, audio, _EXCERPT_SECONDS, monitor)
            if voice := hear(said, analyser, monitor).voice:
                voices[speaker] = voice
    return voices
