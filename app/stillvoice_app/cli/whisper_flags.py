"""openai-whisper's flags, so that a script written for it works after `stillvoice transcribe`.

They are left out of the help. Each is turned into our own flag, or accepted with a notice if the result could
differ from what it asked for.
"""

import argparse
import os
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import Any

from stillvoice import OptionError, Segment, Transcript
from stillvoice.exports import DocumentStyle, SubtitleStyle, render
from stillvoice.text.spacing import one_line
from stillvoice.text.timecodes import milliseconds, timecode
from stillvoice.transcript.lone_speaker import without_lone_speaker
from stillvoice_app.cli.automatic import is_auto
from stillvoice_app.cli.reporting import say
from stillvoice_models.store.catalogue import FIRST_MODEL

_FORMATS = ("txt", "vtt", "srt", "tsv", "json")
_RETRIES = "Stillvoice decides by itself when to decode again"
_SILENCE = "Stillvoice finds speech before it transcribes"
_SEARCH = "Stillvoice has its own search"
_PUNCTUATION = "punctuation always stays with its word"


def _truth(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise argparse.ArgumentTypeError(f"{text!r} is neither True nor False")
    return text.lower() == "true"


def _optional(kind: type) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        return None if text == "None" else kind(text)

    return number


#: Flags that mean nothing here: their type, the values that ask for nothing special, and why.
_IGNORED: dict[str, tuple[Callable[[str], Any], tuple[object, ...], str]] = {
    "fp16": (_truth, (True, False), ""),
    "word_timestamps": (_truth, (True, False), ""),
    "temperature": (float, (0,), _RETRIES),
    "temperature_increment_on_fallback": (_optional(float), (0.2,), _RETRIES),
    "compression_ratio_threshold": (_optional(float), (2.4,), _RETRIES),
    "logprob_threshold": (_optional(float), (-1,), _RETRIES),
    "no_speech_threshold": (_optional(float), (0.6,), _SILENCE),
    "hallucination_silence_threshold": (_optional(float), (None,), _SILENCE),
    "best_of": (_optional(int), (None, 1), _SEARCH),
    "patience": (float, (1,), _SEARCH),
    "length_penalty": (float, (), _SEARCH),
    "suppress_tokens": (str, ("-1",), "the usual symbols are suppressed, and no others"),
    "condition_on_previous_text": (_truth, (False,), "no window sees the text before it"),
    "prepend_punctuations": (str, ("\"'“¿([{-",), _PUNCTUATION),
    "append_punctuations": (str, ("\"'.。,，!！?？:：”)]}、",), _PUNCTUATION),
}


def add_whisper_flags(parser: argparse.ArgumentParser) -> None:
    def add(*names: str, **settings: Any) -> None:
        parser.add_argument(*names, help=argparse.SUPPRESS, default=argparse.SUPPRESS, **settings)

    for name, (kind, _, _) in _IGNORED.items():
        add(f"--{name}", type=kind)
    for name in ("output_dir", "model_dir", "initial_prompt", "clip_timestamps"):
        add(f"--{name}")
    for name in ("verbose", "carry_initial_prompt", "highlight_words"):
        add(f"--{name}", type=_truth)
    add("--output_format", choices=(*_FORMATS, "all"))
    add("--task", choices=("transcribe", "translate"))
    add("--beam_size", type=_optional(int))
    add("--max_line_width", dest="line_width", type=_optional(int))
    add("--max_line_count", dest="max_lines", type=_optional(int))
    add("--max_words_per_line", dest="max_words", type=_optional(int))


class WhisperFlags:
    """Making one sets our own flags in `args`, and gives the notices."""

    def __init__(self, args: argparse.Namespace) -> None:
        given = vars(args)
        #: Whether to save as openai-whisper does: in its layouts.
        self.saves = "output_dir" in given or "output_format" in given
        if self.saves:
            args.output = given.get("output_dir") or args.output or (None if args.beside else ".")
            named = given.get("output_format", None if args.format else "all")
            listed = filter(None, [*(args.format or ()), named])
            args.format = [",".join(_FORMATS) if name == "all" else name for name in listed]
        #: Whether segments are printed as they are found.
        self.verbose: bool = given.get("verbose", self.saves and not args.quiet)
        #: The time ranges to transcribe.
        self.clips = (
            _clips(given["clip_timestamps"]) if "clip_timestamps" in given else [(args.start, args.end)]
        )
        args.translate = args.translate or given.get("task") == "translate"
        args.prompt = given.get("initial_prompt") or args.prompt
        args.language = "auto" if args.language == "None" else args.language
        if (given.get("beam_size") or 1) > 1 and args.engine == "static":
            args.preset = "accurate"
        name = FIRST_MODEL if is_auto(args.model) else args.model
        if os.path.isfile(file := os.path.join(given.get("model_dir", os.devnull), f"{name}.pt")):  # noqa: PTH113, PTH118
            args.model = file
        for notice in _notices(given):
            say(notice)

    def render(
        self,
        transcript: Transcript,
        format: str,
        style: SubtitleStyle,
        document: DocumentStyle,
        *,
        offset: float,
    ) -> bytes:
        """Scripts count on its txt having a segment a line, and its tsv three columns."""
        if self.saves and format == "txt" and document.layout == "plain" and not document.times:
            said = map(_said, without_lone_speaker(transcript).segments)
            return "".join(f"{line}\n" for line in said if line).encode()
        contents = render(transcript, format, style, document, offset=offset)
        if self.saves and format == "tsv" and not any(segment.speaker for segment in transcript.segments):
            return b"".join(row.rpartition(b"\t")[0] + b"\n" for row in contents.splitlines())
        return contents


def printed(segment: Segment) -> str:
    """A segment as openai-whisper shows it while it works."""
    start, end = (
        timecode(milliseconds(time), ".").removeprefix("00:") for time in (segment.start, segment.end)
    )
    return f"[{start} --> {end}] {' ' * segment.text.startswith(' ')}{_said(segment)}"


def _said(segment: Segment) -> str:
    return one_line(f"{segment.speaker}: {segment.text}" if segment.speaker else segment.text)


def _clips(text: str) -> list[tuple[float, float | None]]:
    try:
        times = [float(part) for part in text.split(",")] if text.strip() else [0.0]
    except ValueError:
        times = []
    if not times or times != sorted(times):
        raise OptionError("--clip_timestamps takes seconds in rising order, as in 10,20,60,90.")
    return list(zip_longest(times[::2], times[1::2]))


def _notices(given: dict[str, Any]) -> Iterator[str]:
    for name, (_, harmless, reason) in _IGNORED.items():
        if name in given and given[name] not in harmless:
            yield f"--{name} is ignored: {reason}."
    if (beams := given.get("beam_size") or 1) > 1 and given["engine"] != "static":
        yield "--beam_size is ignored: the genai engine has one beam."
    elif beams not in (1, 5):
        yield f"--beam_size {beams} chooses the accurate preset, which has 5 beams."
    if given.get("initial_prompt") and not given.get("carry_initial_prompt"):
        yield "--initial_prompt guides the whole recording here, not only its start."
