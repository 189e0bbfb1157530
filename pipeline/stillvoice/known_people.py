"""The people whose voices are remembered."""

import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from stillvoice.errors import OptionError, attempting
from stillvoice.options import DEVICES, Options, require_choice, require_threads
from stillvoice.transcript import Transcript
from stillvoice_models.base.closing import Closing
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.base.progress import Monitor, OnProgress, Progress

if TYPE_CHECKING:
    from stillvoice.audio.reading import Audio
    from stillvoice.audio.sources import Recording
    from stillvoice.library import Entry
    from stillvoice.people.store import Record, Store
    from stillvoice.speakers.analysis import Analyser
    from stillvoice_models.base.arrays import Floats

#: How much of a transcript's speaker is heard, to remember them.
_EXCERPT_SECONDS = 60.0


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    #: How many recordings their voice is known from, and the seconds of speech in those.
    recordings: int
    seconds: float


class People(Closing):
    """Making one costs nothing. The speaker models load when a recording is first heard, until `close`."""

    def __init__(self, device: str = "auto", *, download: bool = True, threads: int | None = None) -> None:
        require_choice("device", device, DEVICES)
        require_threads(threads)
        self._device, self._download, self._threads = device, download, threads
        self._analyser: Analyser | None = None

    def add(
        self,
        name: str,
        source: "Recording",
        *,
        start: float = 0.0,
        end: float | None = None,
        track: int | None = None,
        channel: int | None = None,
        on_progress: OnProgress | None = None,
        cancel: threading.Event | None = None,
        sample_rate: int | None = None,
    ) -> Person:
        """Remember the one voice of a recording. For a person who is known, it improves their voice."""
        from stillvoice.audio.sources import rereadable
        from stillvoice.people import enrolment, listening, store
        from stillvoice.speech.source import SpeechSource

        name, monitor = store.usable_name(name), Monitor(on_progress, cancel or threading.Event())
        options = Options(start=start, end=end, track=track, channel=channel)
        speech = SpeechSource(rereadable(source, sample_rate, monitor.check), options)
        refusals = _refusals(is_part=bool(start or end), is_mix=speech.audio.channels() > 1 and not channel)
        analyser = self._loaded_analyser(monitor)
        with analyser.working(monitor):
            blocks = _reported(speech.audio, speech.seconds, analyser, monitor)
            heard = listening.hear(blocks, analyser, monitor)
            sample = enrolment.sample_of(heard, analyser, monitor, *refusals)
        monitor.check()
        return _person(enrolment.remember(_store(), name, sample))

    def add_speaker(
        self,
        name: str,
        source: "Recording",
        transcript: Transcript,
        speaker: str | None = None,
        *,
        on_progress: OnProgress | None = None,
        cancel: threading.Event | None = None,
        sample_rate: int | None = None,
    ) -> Person:
        """As `add`, from what one `speaker` of the recording's transcript says. That is `name` unless given.

        It is also how a match is confirmed.
        """
        from stillvoice.people import enrolment, listening, store
        from stillvoice.people.voices import STRAYS
        from stillvoice.transcript.speaker_names import speaker_called, speaker_label

        speaker = speaker_called(transcript.segments, speaker or name)
        name, monitor = store.usable_name(name), Monitor(on_progress, cancel or threading.Event())
        audio = _audio_of(transcript, source, sample_rate, monitor)
        several = phrase(
            "What {speaker} says holds more than one voice; "
            "correct who says what, or find the speakers again.",
            speaker=speaker_label(speaker),
        )
        too_short = phrase(
            "What {speaker} says is too short to know a voice by.", speaker=speaker_label(speaker)
        )
        analyser = self._loaded_analyser(monitor)
        with analyser.working(monitor):
            monitor.report(Progress("speakers", device=analyser.device))
            said = listening.excerpt(transcript, speaker, audio, _EXCERPT_SECONDS, monitor)
            heard = listening.hear(said, analyser, monitor)
            sample = enrolment.sample_of(heard, analyser, monitor, several, too_short, strays=STRAYS)
        monitor.check()
        return _person(enrolment.remember(_store(), name, sample))

    def name_speakers(
        self,
        transcript: Transcript,
        source: "Recording",
        *,
        on_progress: OnProgress | None = None,
        cancel: threading.Event | None = None,
        sample_rate: int | None = None,
    ) -> Transcript:
        """Name those of its numbered speakers who are remembered. Who says which words stays as it is."""
        from stillvoice.people import naming

        monitor = Monitor(on_progress, cancel or threading.Event())
        return naming.named(
            transcript,
            _store().records(),
            lambda: naming.listen(
                transcript,
                _audio_of(transcript, source, sample_rate, monitor),
                self._loaded_analyser(monitor),
                monitor,
            ),
        )

    def transcripts(self, name: str) -> "list[Entry]":
        """Those of the library that have a speaker of this name, newest first."""
        from stillvoice.library import Library, speakers

        with Library() as library:
            return speakers.entries_of(library, name)

    def rename(self, old: str, new: str, *, in_transcripts: bool = False) -> Person:
        """`in_transcripts` also renames the speaker in the library, except where the new name is in use."""
        from stillvoice.library import Library, speakers

        store = _store()
        old = store.get(old).name
        record = store.rename(old, new)
        if in_transcripts:
            with Library() as library:
                speakers.rename_everywhere(library, old, record.name)
        return _person(record)

    def forget(self, name: str) -> None:
        """Overwrite their voice prints. Transcripts keep the name."""
        from stillvoice.runs import journal

        store = _store()
        record = None if store.damaged() and not store.find(name) else store.get(name)
        # First, so that asking again finishes what was cut short.
        with attempting(phrase("Can't erase the voice prints of unfinished jobs.")):
            journal.erase_voice_prints()
        store.erase(record)
        if record is None:
            # The name may be mistyped, so this must not pass for success.
            raise OptionError(
                phrase(
                    "No readable file is of “{name}”, and the damaged ones have been erased; "
                    "see the list of people for who is still remembered.",
                    name=name,
                )
            )

    def close(self) -> None:
        if self._analyser:
            self._analyser.close()
        self._analyser = None

    def _loaded_analyser(self, monitor: Monitor) -> "Analyser":
        if self._analyser is None:
            from stillvoice.recognizers.loading import open_analyser

            self._analyser = open_analyser(self._device, self._download, monitor, self._threads)
        return self._analyser

    # Last, since from here on it hides the built-in `list`.
    def list(self) -> "list[Person]":
        """In order of name."""
        return [_person(record) for record in _store().records()]


def _store() -> "Store":
    # Late, so that `import stillvoice` stays quick.
    from stillvoice.people.store import Store

    return Store()


def _refusals(*, is_part: bool, is_mix: bool) -> tuple[str, str]:
    """Of a recording with several voices, and of one with too little speech."""
    if is_part:
        several = phrase("That part of the recording holds more than one voice.")
        too_short = phrase("That part of the recording is too short to know a voice by.")
    else:
        several = phrase("The recording holds more than one voice.")
        too_short = phrase("The recording is too short to know a voice by.")
    if is_mix:
        remedy = phrase("Choose the person's channel, or a start and an end between which only they speak.")
    else:
        remedy = phrase("Choose a start and an end between which only they speak.")
    return sentences(several, remedy), too_short


def _person(record: "Record") -> Person:
    return Person(record.name, len(record.samples), round(sum(s.seconds for s in record.samples), 1))


def _audio_of(
    transcript: Transcript, source: "Recording", sample_rate: int | None, monitor: Monitor
) -> "Audio":
    from stillvoice.audio.sources import rereadable
    from stillvoice.speech.source import SpeechSource

    options = Options(track=transcript.track)
    audio = SpeechSource(rereadable(source, sample_rate, monitor.check), options).audio
    # The source may be a mono copy of the recording.
    return audio.each_channel().get(transcript.channel, audio) if transcript.channel else audio


def _reported(
    audio: "Audio", seconds: float | None, analyser: "Analyser", monitor: Monitor
) -> "Iterator[Floats]":
    from stillvoice.audio import SAMPLE_RATE

    done = 0.0
    with closing(audio.blocks()) as blocks:
        for block in blocks:
            monitor.report(Progress("speakers", min(done, seconds or done), seconds, analyser.device))
            monitor.check()
            done += len(block) / SAMPLE_RATE
            yield block
