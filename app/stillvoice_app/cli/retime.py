"""`stillvoice retime`."""

import argparse
import os
import sys
from pathlib import Path

from stillvoice import FileError, OptionError, Transcript
from stillvoice.exports import FORMATS
from stillvoice.exports.saving import require_writable, write_all, write_one
from stillvoice.imports.transcripts import SUBTITLE_SUFFIXES, read_subtitles
from stillvoice.text.spacing import controls_as_spaces
from stillvoice_app.cli import arguments
from stillvoice_app.cli.output import PathSet
from stillvoice_app.cli.reporting import ProgressReporter, report_notices, say
from stillvoice_app.cli.streams import write_output


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(
        commands,
        "retime",
        run,
        "put subtitles back in time with their recording",
        "Mend subtitles that are early or late, drift, or were made for another cut. Only the times change.",
        "MEDIA SUBTITLES ",
    )
    add = parser.add_argument
    add("media", type=Path, metavar="MEDIA", help="the audio or video file")
    add("subtitles", type=Path, metavar="SUBTITLES", help="an SRT, VTT, ASS or SBV file")
    arguments.add_encoding_argument(parser, "SUBTITLES")
    arguments.add_model_arguments(parser)
    arguments.add_language_arguments(parser)
    arguments.add_audio_arguments(parser)
    add = parser.add_argument_group("output").add_argument
    add("-o", "--output", metavar="FILE|DIR", help="save under this name or in this folder (default: print)")
    add("--overwrite", action="store_true", help="replace an earlier result")
    add("-q", "--quiet", action="store_true", help="show only notices and errors")


def run(args: argparse.Namespace) -> int:
    from stillvoice.imports.subtitles import segments_of

    options = arguments.options_from(args)
    arguments.refuse_recording(args.subtitles, "subtitles")
    file, saved = read_subtitles(args.subtitles, args.encoding)
    destination = _Destination(args, file.format)
    with (
        arguments.engine_from(args) as engine,
        ProgressReporter(args.media.name, quiet=args.quiet) as progress,
    ):
        subtitles = Transcript(tuple(segments_of(file)))
        retimed = engine.retime(args.media, subtitles, options, on_progress=progress, resume=True)
    notices = (notice for notice in retimed.notices if not (args.quiet and notice.kind == "retimed"))
    report_notices(notices, str(args.subtitles))
    destination.write(file.with_times([(cue.start, cue.end) for cue in retimed.segments]), saved.encoding)
    return 0


class _Destination:
    """Checked when it is made, before the slow work."""

    def __init__(self, args: argparse.Namespace, format: str) -> None:
        self._source: Path = args.subtitles
        self._overwrite, self._quiet = args.overwrite, args.quiet
        self._inputs = PathSet([args.media, args.subtitles])
        own = self._source.suffix[1:].lower()
        self._suffix = own if f".{own}" in SUBTITLE_SUFFIXES else format
        self._path = None if args.output in (None, "-") else Path(os.path.expanduser(args.output))  # noqa: PTH111
        self._is_file = False
        if self._path is None:
            return
        suffix = self._path.suffix[1:].lower()
        names_a_format = suffix in FORMATS or f".{suffix}" in SUBTITLE_SUFFIXES
        self._is_file = names_a_format and not os.path.isdir(self._path)  # noqa: PTH112
        if self._is_file and suffix not in (own, format):
            raise OptionError(
                f"Retiming keeps the format; end the name in .{self._suffix}, "
                "and convert the result with `stillvoice export`."
            )
        if self._path in self._inputs:
            raise OptionError(f"{self._path} is an input, which is never replaced; choose another name.")
        if self._is_file and os.path.lexists(self._path) and not self._overwrite:
            raise FileError(f"{self._path} exists already; choose another name, or add --overwrite.")
        require_writable(self._path.parent if self._is_file else self._path)

    def write(self, text: str, encoding: str) -> None:
        if self._path is None and sys.stdout.isatty():
            lines = map(controls_as_spaces, text.removeprefix("\ufeff").splitlines())
            text, encoding = "".join(f"{line}\n" for line in lines), "utf-8"
        if self._path is None:
            write_output(text.encode(encoding))
            return
        contents = text.encode(encoding)
        if self._is_file:
            saved = write_one(contents, self._path, self._overwrite)
        else:
            (saved,) = write_all(
                {self._suffix: contents}, self._path, self._source.stem, self._overwrite, self._inputs
            )
        if not self._quiet:
            say(f"{self._source} -> {saved}")
