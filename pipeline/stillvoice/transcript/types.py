"""What a transcription yields. Times are seconds on the recording's timeline."""

import re
from dataclasses import KW_ONLY, dataclass, field

from stillvoice.text.languages import LANGUAGES

#: The flag of a segment during which somebody else speaks too.
OVERLAP = "overlap"
#: The kind of notice for speech that was left out, because the model can't write its language.
UNWRITTEN_SPEECH = "unwritten_speech"
#: The kinds of notice which say that speech is, or may be, in another language.
ABOUT_LANGUAGE = ("language", UNWRITTEN_SPEECH)
_SOUNDS_LIKE = re.compile(r"Some speech sounds like ([\w ]+), but ")


@dataclass(frozen=True, slots=True)
class Word:
    #: Carries its leading space and its punctuation, so that words join to their segment's text.
    word: str
    start: float
    end: float
    probability: float = 1.0


@dataclass(frozen=True, slots=True)
class FixedCue:
    """Makes a segment one subtitle cue, from its `start` to its `end`, whatever the limits of subtitles."""

    #: As a subtitle file has it, with line breaks and tags. Where the words differ, the segment's are shown.
    text: str
    #: Whose tags they are: "srt", "vtt" or "ass".
    format: str = "srt"
    #: What follows the times in SRT and VTT. For ASS: the layer, style, three margins and effect.
    settings: str = ""
    #: Whether the text opens with the speaker's name, as in "Ann: Hello.". "Note:" is no name.
    names_speaker: bool = False
    #: Whether it is a further voice in the cue of the segment before, which ends where this one starts.
    joins_previous: bool = False


@dataclass(frozen=True, slots=True)
class Segment:
    start: float
    end: float
    text: str
    words: tuple[Word, ...] = ()
    _: KW_ONLY
    language: str | None = None
    speaker: str | None = None
    #: Why the text stayed doubtful after retries, "repetition" or "low_confidence"; and "overlap".
    flags: tuple[str, ...] = ()
    avg_logprob: float = 0.0
    no_speech_prob: float = 0.0
    temperature: float = 0.0
    #: Under 1 for a speaker that Stillvoice found.
    speaker_probability: float = 1.0
    #: None leaves it to the limits of subtitles where the text is cut.
    cue: FixedCue | None = None
    #: A person began a new paragraph here, though the speaker stays the same.
    starts_paragraph: bool = False
    #: The channel or track that it was heard on, from 1, with `speakers_by` or `heard_apart`.
    feed: int | None = None

    @property
    def speaker_is_given(self) -> bool:
        """Whether a person, or another program, said who speaks."""
        return bool(self.speaker) and self.speaker_probability >= 1


@dataclass(frozen=True, slots=True)
class Notice:
    """Something the user should know. `kind` is for programs, `message` for people.

    Kinds: no_speech, missed_speech and skipped_sound (both with times), damaged_media, track, channel,
    device, resumed, journal, unheard_text, encoding, speakers, no_speakers, separate_channels,
    separate_tracks, retimed, language, unwritten_speech, glossary, partial, lighter_model.
    """

    kind: str
    message: str
    start: float | None = None
    end: float | None = None
    #: The code of the language that the speech sounds like, where the message names one.
    language: str | None = None

    def __post_init__(self) -> None:
        # Earlier releases stored the language only in this sentence, in JSON, journals and the library.
        if self.kind == "language" and not self.language and (found := _SOUNDS_LIKE.match(self.message)):
            codes = {name: code for code, name in LANGUAGES.items()}
            object.__setattr__(self, "language", codes.get(found[1]))


@dataclass(frozen=True, slots=True)
class Highlight:
    """Words that somebody marked. They are found again by their times and their text together."""

    start: float
    end: float
    #: The words as they now read, on one line. Empty if they have all been deleted.
    text: str = ""
    note: str = ""


@dataclass(frozen=True, slots=True)
class VoiceMatch:
    """A speaker who sounds like a remembered person."""

    #: As they were numbered, such as "Speaker 2".
    speaker: str
    name: str
    #: Whether their segments have been given the name. If not, it is a suggestion to confirm.
    sure: bool
    #: Stands for the person under any name.
    person_id: str = field(default="", repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Transcript:
    segments: tuple[Segment, ...]
    _: KW_ONLY
    #: The language written for longest; None when there is no speech and none was given.
    language: str | None = None
    #: None when the language was given.
    language_probability: float | None = None
    duration: float = 0.0
    model: str = ""
    #: The devices that did the work, in order: "cpu", "npu" or "cpu+npu", say.
    device: str = ""
    notices: tuple[Notice, ...] = ()
    #: The audio track that was heard, from 1; None when the file has only one.
    track: int | None = None
    #: The head of an imported VTT or ASS file, with the styles that its cues name.
    subtitle_header: str = ""
    #: The language that was spoken, when the text is a translation into English.
    translated_from: str | None = None
    #: In order of time. They may overlap.
    highlights: tuple[Highlight, ...] = ()
    #: The one channel that was heard, from 1; None when none was chosen.
    channel: int | None = None
    #: "channels" or "tracks", when each was heard on its own as one speaker.
    speakers_by: str | None = None
    #: "channels" or "tracks", when they were heard apart only because their speech differs.
    heard_apart: str | None = None
    #: A name was replaced in it, so its exports take neither the name nor the tags of the recording's file.
    pseudonymised: bool = False
    #: What the job that made it found. No export holds them.
    voice_matches: tuple[VoiceMatch, ...] = field(default=(), compare=False)

    @property
    def text(self) -> str:
        return "".join(segment.text for segment in self.segments).strip()
