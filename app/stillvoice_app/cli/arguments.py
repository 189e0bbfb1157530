"""The flags that several commands share, and the library objects they stand for."""

import argparse
import dataclasses
import difflib
import os
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

from stillvoice import Engine, FileError, OptionError
from stillvoice.audio.suffixes import MEDIA_SUFFIXES
from stillvoice.imports.glossary import read_glossary, split_terms
from stillvoice.options import CHINESE_SCRIPTS, DEFAULT_MODEL, DEVICES, ENGINES, Options
from stillvoice.text.timecodes import parse_timecode
from stillvoice_app.cli.reporting import report_error, report_notices, say

#: What a command's `register` is given.
Commands: TypeAlias = "argparse._SubParsersAction[Any]"
Add = Callable[..., object]

_PATH_LIKE = re.compile(
    r"\\|^[.~]*/|^[A-Za-z]:/|\.(txt|text|csv|tsv|md|lst|list|json|docx?|xlsx?|rtf)$", re.I
)


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        super().__init__(**{"allow_abbrev": False, **settings})
        # Before Python 3.14, a value such as -1:30 is taken for a flag.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Refuse leftovers here, where the command's own flags are known and can be suggested."""
        parsed, leftovers = super().parse_known_args(args, namespace)
        for leftover in leftovers:
            if leftover.startswith("-") and leftover != "-":
                flag = leftover.partition("=")[0]
                close = difflib.get_close_matches(flag, self._option_string_actions, n=1)
                hint = f"did you mean {close[0]}?" if close else f"see `{self.prog} --help`."
                report_error(f"Unknown option {flag}; {hint}")
                raise SystemExit(2)
        # argparse takes one run of files only, but people put flags between them.
        if hasattr(parsed, "files"):
            parsed.files, leftovers = [*parsed.files, *leftovers], []
        return parsed, leftovers

    def error(self, message: str) -> NoReturn:
        report_error(f"{message[:1].upper()}{message[1:].rstrip('.')}; see `{self.prog} --help`.")
        raise SystemExit(2)


def add_command(
    commands: Commands,
    name: str,
    run: Callable[[argparse.Namespace], int],
    summary: str,
    description: str = "",
    operands: str | None = None,
) -> argparse.ArgumentParser:
    """With `operands`, they stand in the usage line in place of a list of every flag."""
    usage = None if operands is None else f"%(prog)s {operands}[options]"
    parser: argparse.ArgumentParser = commands.add_parser(
        name, help=summary, description=description or summary, usage=usage
    )
    parser.set_defaults(run=run)
    return parser


def add_model_argument(
    add: Add, default: str = DEFAULT_MODEL, what: str = "a name, a folder or auto"
) -> None:
    add("--model", default=default, metavar="NAME|DIR", help=f"{what} (default: {default})")


def add_device_argument(add: Add, what: str = "where it runs") -> None:
    add("--device", default="auto", type=_device, choices=DEVICES, help=f"{what} (default: auto)")


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_argument(add := parser.add_argument_group("model").add_argument)
    add_device_argument(add)
    add("--engine", default="static", choices=ENGINES, help="our static graphs (default) or OpenVINO GenAI")
    add("--threads", type=_threads, metavar="N", help="use at most this many of the CPU's threads")


def add_language_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("language").add_argument
    add("--language", default="auto", metavar="auto|CODE", help="a code or English name (default: auto)")
    add("--candidates", default="", metavar="CODE,...", help="the only languages that auto may choose")


def add_text_arguments(parser: argparse.ArgumentParser) -> Add:
    """Returns a way to add more to their group."""
    add = parser.add_argument_group("text").add_argument
    add("--glossary", metavar="FILE|TERM,...", help="names and jargon: a file with one a line, or a list")
    add("--prompt", default="", metavar="TEXT", help="text whose style and subject the model follows")
    add("--chinese-script", default="simplified", choices=CHINESE_SCRIPTS, help="(default: simplified)")
    add_encoding_argument(parser, "the glossary file")
    return add


def add_audio_arguments(parser: argparse.ArgumentParser) -> None:
    add_range_arguments(add := parser.add_argument_group("audio").add_argument)
    add("--no-vad", dest="vad", action="store_false", help="use all the audio, not only detected speech")


def add_range_arguments(add: Add) -> None:
    add("--start", default=0.0, type=time_argument, metavar="TIME", help="begin here: seconds, or h:mm:ss")
    add("--end", type=time_argument, metavar="TIME", help="stop here")
    add("--track", type=int, metavar="N", help="the audio track, from 1 (default: those with speech)")
    add("--channel", type=int, metavar="N", help="one channel only, from 1 (default: all)")


def add_known_voices_argument(add: Add) -> None:
    add("--no-known-voices", dest="known_voices", action="store_false", help="name no remembered people")


def add_encoding_argument(parser: argparse.ArgumentParser, file: str) -> None:
    parser.add_argument("--encoding", metavar="NAME", help=f"of {file}, such as cp1252 (default: detected)")


def refuse_recording(file: Path, wanted: str) -> None:
    """For a command that takes a recording and then a text, which are easily swapped."""
    if file.suffix.lower() in MEDIA_SUFFIXES:
        raise FileError(f"{file} is a recording; give the recording first and its {wanted} second.")


def engine_from(args: argparse.Namespace) -> Engine:
    return Engine(args.model, args.device, engine=args.engine, threads=args.threads)


def options_from(args: argparse.Namespace) -> Options:
    """Options from whichever of the groups above the command added."""
    names = {field.name for field in dataclasses.fields(Options)}
    chosen = {name: value for name, value in vars(args).items() if name in names}
    glossary = _glossary(args.glossary, args.encoding) if chosen.get("glossary") else ()
    return Options(**{**chosen, "glossary": glossary})


def _device(text: str) -> str:
    """Scripts for openai-whisper name PyTorch's devices."""
    if re.fullmatch(r"(cuda|mps|xpu)(:\d+)?", text.lower()):
        say(f"--device {text} is PyTorch's; Stillvoice uses an Intel NPU if there is one, or else the CPU.")
        return "auto"
    return text.lower()


def _threads(text: str) -> int | None:
    if text != "None" and not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of threads, or 0 for all")
    return None if text == "None" else int(text) or None


def time_argument(text: str) -> float:
    try:
        return parse_timecode(text)
    except OptionError as error:
        raise argparse.ArgumentTypeError(error) from error


def expand_wildcards(arguments: Iterable[str]) -> list[str]:
    """Do what other systems' shells do. Brackets stay literal: they are common in the names of downloads."""
    if sys.platform != "win32":
        return list(arguments)
    import glob

    expanded: list[str] = []
    for argument in arguments:
        is_pattern = "*" in argument or "?" in argument
        matches = glob.glob(argument.replace("[", "[[]")) if is_pattern else []  # noqa: PTH207
        expanded += sorted(matches) or [argument]
    return expanded


def _glossary(value: str, encoding: str | None) -> tuple[str, ...]:
    file = os.path.expanduser(value)  # noqa: PTH111
    # Unlike Path's methods, these take a list too long for a file name as simply absent.
    if os.path.exists(file) and not os.path.isdir(file):  # noqa: PTH110, PTH112
        glossary = read_glossary(file, encoding)
        report_notices(glossary.notices, value)
        return glossary.content
    in_a_folder = "," not in value and os.path.isdir(os.path.dirname(file))  # noqa: PTH112, PTH120
    if in_a_folder or _PATH_LIKE.search(value):
        raise OptionError(f"There is no glossary file {value}; check the path, or list terms with commas.")
    return tuple(split_terms(value) if '"' in value else re.split("[,，、]", value))
