"""`stillvoice align`."""

import argparse
from pathlib import Path

from stillvoice_app.cli import arguments
from stillvoice_app.cli.output import Output, add_output_arguments
from stillvoice_app.cli.reporting import ProgressReporter, report_notices


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(
        commands,
        "align",
        run,
        "time a transcript that you already have",
        "Find when each word of a transcript is spoken. The words stay as you wrote them.",
        "MEDIA TEXT ",
    )
    parser.add_argument("media", type=Path, metavar="MEDIA", help="the audio or video file")
    parser.add_argument("text", type=Path, metavar="TEXT", help="its transcript: text, subtitles or JSON")
    arguments.add_encoding_argument(parser, "TEXT")
    arguments.add_model_arguments(parser)
    arguments.add_language_arguments(parser)
    arguments.add_audio_arguments(parser)
    add_output_arguments(parser, default_format="srt")


def run(args: argparse.Namespace) -> int:
    from stillvoice.imports.spoken_text import read_spoken_text

    options, output = arguments.options_from(args), Output(args)
    arguments.refuse_recording(args.text, "transcript")
    text = read_spoken_text(args.text, args.encoding)
    report_notices(text.notices, str(args.text))
    output.prepare([args.media], [args.text])
    with (
        arguments.engine_from(args) as engine,
        ProgressReporter(args.media.name, quiet=args.quiet) as progress,
    ):
        transcript = engine.align(args.media, text.content, options, on_progress=progress)
    report_notices(transcript.notices, str(args.media))
    output.write_or_rescue(transcript, args.media)
    return 0
