"""The limits within which subtitles are cut."""

from dataclasses import dataclass

from stillvoice.errors import OptionError
from stillvoice_models.base.phrases import phrase


@dataclass(frozen=True, kw_only=True)
class SubtitleStyle:
    """Times are in seconds. The defaults follow Netflix's style guides."""

    #: Characters a line. None means 42, but 16 for Chinese and Korean and 13 for Japanese.
    line_width: int | None = None
    max_lines: int = 2
    min_duration: float = 5 / 6
    max_duration: float = 7.0
    #: The blank time between two cues.
    gap: float = 0.083
    #: Characters a second. Cues stay up longer to meet it where there is room; no word is dropped.
    reading_speed: float = 20.0
    #: A longer pause always ends the cue.
    max_pause: float = 1.0
    #: The most words in a cue; None sets no limit.
    max_words: int | None = None
    #: Whether VTT, ASS and LRC mark when each word is spoken.
    word_marks: bool = False
    #: Whether SRT and VTT show a cue once for each of its words, with that word underlined.
    highlight_words: bool = False
    #: Whether SRT and LRC open each turn with its speaker's name.
    speaker_names: bool = True

    def __post_init__(self) -> None:
        if self.line_width is not None:
            _require_count("line width", self.line_width, 500)
        if self.max_words is not None:
            _require_count("number of words", self.max_words, 1000)
        _require_count("number of lines", self.max_lines, 10)
        _require_range("maximum duration", self.max_duration, 0.1, 600)
        # The window's fields keep to all the other bounds.
        if isinstance(self.min_duration, int | float) and self.min_duration > self.max_duration:
            raise OptionError(
                phrase(
                    "The subtitles' minimum duration must be from 0 to {highest}, not {given}.",
                    highest=figure(self.max_duration),
                    given=figure(self.min_duration),
                )
            )
        _require_range("minimum duration", self.min_duration, 0, self.max_duration)
        _require_range("gap", self.gap, 0, 2)
        _require_range("reading speed", self.reading_speed, 1, 1000)
        _require_range("maximum pause", self.max_pause, 0, 600)


def figure(value: float) -> float:
    """For a message: two decimals at most, and none for a whole number."""
    rounded = round(float(value), 2)
    return int(rounded) if rounded.is_integer() else rounded


def _require_count(what: str, value: object, highest: int) -> None:
    if not isinstance(value, int) or not 1 <= value <= highest:
        raise OptionError(  # untranslated
            f"The subtitles' {what} must be a whole number from 1 to {highest}, not {value}."
        )


def _require_range(what: str, value: object, lowest: float, highest: float) -> None:
    if not isinstance(value, int | float) or not lowest <= value <= highest:
        shown = f"{value:.3g}" if isinstance(value, float) else value
        raise OptionError(  # untranslated
            f"The subtitles' {what} must be from {lowest:g} to {highest:g}, not {shown}."
        )
