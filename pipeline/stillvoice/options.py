"""The choices for one transcription."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from stillvoice.errors import OptionError
from stillvoice.text.languages import language_code
from stillvoice_models.base.phrases import phrase
from stillvoice_models.store import catalogue

#: Chooses among the installed models, for each job.
AUTO_MODEL = catalogue.AUTO
DEFAULT_MODEL = AUTO_MODEL
DEVICES = ("auto", "fastest", "npu", "gpu", "cpu")
ENGINES = ("static", "genai")
PRESETS = ("fast", "balanced", "accurate")
MAX_THREADS = 1024
CHINESE_SCRIPTS = ("simplified", "traditional")
#: Besides these, `speakers` may be a number of people.
SPEAKER_CHOICES = ("off", "auto", "channels", "tracks")
MAX_SPEAKERS = 50


def require_choice(what: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise OptionError(
            # Translators: {option} is an option's name in English, such as "device".
            phrase(
                "Unknown {option} {value}; choose one of {choices}.",
                option=what,
                value=repr(value),
                choices=list(choices),
            )
        )


def require_threads(threads: int | None) -> None:
    if threads is not None and not (isinstance(threads, int) and 1 <= threads <= MAX_THREADS):
        raise OptionError(
            phrase(
                "The number of threads must be from 1 to {most}, not {value}.",
                most=str(MAX_THREADS),
                value=str(threads),
            )
        )


@dataclass(frozen=True, kw_only=True)
class Options:
    #: A code or an English name; None or "auto" detects it.
    language: str | None = None
    #: The only languages that detection may choose.
    candidates: Sequence[str] = ()
    translate: bool = False
    #: Names and jargon, shown to the model in every window.
    glossary: Sequence[str] = ()
    #: Text whose style and subject the model follows, in every window.
    prompt: str = ""
    preset: str = "balanced"
    start: float = 0.0
    end: float | None = None
    #: Audio track and channel, counted from 1; None finds the speech.
    track: int | None = None
    channel: int | None = None
    #: False sends all the audio to the model, not only detected speech.
    vad: bool = True
    chinese_script: str = "simplified"
    #: "auto" or a number tells voices apart; "channels" or "tracks" takes each for one person.
    speakers: int | str = "off"
    #: Keep hesitations such as "um", and words that break off.
    verbatim: bool = False
    #: Pauses of at least this many seconds are written into the text, as "(2.5)".
    mark_pauses: float | None = None
    #: False leaves speakers numbered though their voices are remembered.
    # Not in the repr, by which a library knows what an earlier release has transcribed already.
    known_voices: bool = field(default=True, repr=False)

    def __post_init__(self) -> None:
        detect = self.language is None or self.language.lower() == "auto"
        object.__setattr__(self, "language", None if detect else language_code(self.language or ""))
        object.__setattr__(self, "candidates", tuple(map(language_code, _items(self.candidates))))
        object.__setattr__(self, "glossary", _items(self.glossary))
        object.__setattr__(self, "speakers", _speakers(self.speakers))
        require_choice("preset", self.preset, PRESETS)
        require_choice("Chinese script", self.chinese_script, CHINESE_SCRIPTS)
        if not 0 <= self.start < (math.inf if self.end is None else self.end):
            raise OptionError(
                phrase("The time range is empty; give a start of 0 or more and an end after it.")
            )
        if self.mark_pauses is not None and not 0.2 <= self.mark_pauses < math.inf:
            raise OptionError(
                phrase("A pause to mark lasts at least 0.2 seconds; give a number such as 1 or 2.5.")
            )
        if self.track is not None and self.track < 1:
            raise OptionError(
                phrase("There is no track {number}; tracks are counted from 1.", number=self.track)
            )
        if self.track is not None and self.speakers == "tracks":
            raise OptionError(phrase("Each track can't be a speaker if only one is heard; choose no track."))
        if self.channel is not None and self.channel < 1:
            raise OptionError(
                phrase("There is no channel {number}; channels are counted from 1.", number=self.channel)
            )
        if self.channel is not None and self.speakers == "channels":
            raise OptionError(
                phrase("Each channel can't be a speaker if only one is heard; choose no channel.")
            )

    @property
    def possible_languages(self) -> Sequence[str]:
        """Empty if the speech may be in any."""
        return (self.language,) if self.language else self.candidates

    @property
    def tells_voices_apart(self) -> bool:
        return self.speakers == "auto" or self.speaker_count is not None

    @property
    def speaker_count(self) -> int | None:
        return self.speakers if isinstance(self.speakers, int) else None

    @property
    def hears_feeds_apart(self) -> bool:
        """Whether each channel, or each track, is transcribed on its own."""
        return self.speakers in ("channels", "tracks")


def _speakers(value: object) -> int | str:
    text = str(value).strip().lower()
    if text in SPEAKER_CHOICES:
        return text
    if text.isdecimal() and len(text) < 10 and 1 <= int(text) <= MAX_SPEAKERS:
        return int(text)
    raise OptionError(
        phrase(
            "Speakers can't be {value}; choose {choices} or a number from 1 to {most}.",
            value=repr(value),
            choices=SPEAKER_CHOICES,
            most=MAX_SPEAKERS,
        )
    )


def _items(values: Sequence[str]) -> tuple[str, ...]:
    """Distinct non-blank items. A lone string is a comma-separated list, not a row of letters."""
    items = values.split(",") if isinstance(values, str) else values
    return tuple(dict.fromkeys(item.strip() for item in items if item.strip()))
