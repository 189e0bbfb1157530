"""The flags that shape txt, md and docx, and that name the recording."""

import argparse
import os
from dataclasses import fields, replace
from pathlib import Path

from stillvoice import FileError, OptionError
from stillvoice.exports import DocumentStyle, source_timecode
from stillvoice.exports.document_style import LAYOUTS, PAPERS, TIMES
from stillvoice.exports.offsets import is_source, offset_seconds
from stillvoice.imports.transcripts import TRANSCRIPT_SUFFIXES
from stillvoice.locales import ENGLISH
from stillvoice_app.cli.reporting import say


def add_document_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(locale=ENGLISH)
    add = parser.add_argument_group("documents (txt, md and docx)").add_argument
    add(
        "--layout",
        default="plain",
        type=lambda name: name.lower().replace(".", ""),
        choices=LAYOUTS,
        help="report gives Word a title block and page numbers; the last three are for those programs",
    )
    add(
        "--times",
        type=lambda text: int(text) if text.isdecimal() else text.lower(),
        metavar="|".join((*TIMES, "SECONDS")),
        help="where times stand (default: off in txt, else paragraphs)",
    )
    add("--line-numbers", action="store_true", help="number the lines in Word")
    add("--paper", type=str.lower, choices=PAPERS, help="default: your locale's")
    add("--no-highlights", dest="highlights", action="store_false", help="leave out highlights and notes")
    add("--title", default="", metavar="TEXT", help="the report's heading (default: the file's name)")
    add("--date", default="", metavar="TEXT", help="the report's date (default: the recording's)")
    add("--recording", default="", metavar="FILE", help="a saved transcript's, for a report or --offset")


def document_style(args: argparse.Namespace) -> DocumentStyle:
    if args.recording and not os.path.isfile(args.recording):  # noqa: PTH113 (never raises)
        raise FileError(f"There is no recording {args.recording}; check the name and the folder.")
    return DocumentStyle(**{field.name: getattr(args, field.name) for field in fields(DocumentStyle)})


def titled(style: DocumentStyle, source: Path) -> DocumentStyle:
    """With what the flags left open taken from the recording or transcript that a command was given."""
    if source.suffix.lower() in TRANSCRIPT_SUFFIXES:
        return replace(style, title=style.title or source.stem)
    is_file = os.path.isfile(source)  # noqa: PTH113 (never raises)
    return replace(style, recording=style.recording or (str(source) if is_file else ""))


def offset_of(source: Path, offset: str, style: DocumentStyle) -> float:
    recording = titled(style, source).recording
    if not is_source(offset):
        return offset_seconds(offset, recording)
    if not recording and (source.suffix.lower() in TRANSCRIPT_SUFFIXES or source == Path("-")):
        raise OptionError("--offset source reads the recording's file; add --recording FILE, or give a time.")
    if (seconds := source_timecode(recording or source)) is None:
        say(f"{recording}: it has no timecode, so its times start at zero.")
    return seconds or 0.0
