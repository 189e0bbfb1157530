"""`stillvoice transcribe`."""

import argparse
from pathlib import Path

from stillvoice.audio.folders import recordings_in
from stillvoice.options import PRESETS
from stillvoice_app.cli import arguments
from stillvoice_app.cli.batch import Batch
from stillvoice_app.cli.output import Output, add_output_arguments
from stillvoice_app.cli.reporting import ProgressReporter, report_notices


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(
        commands,
        "transcribe",
        run,
        "turn recordings into text or subtitles",
        "Turn recordings into text or subtitles. An interrupted run continues where it stopped.",
        "FILE... ",
    )
    parser.add_argument("files", nargs="+", metavar="FILE", help="audio or video files, or folders of them")
    arguments.add_model_arguments(parser)
    arguments.add_language_arguments(parser)
    add = arguments.add_text_arguments(parser)
    add("--preset", default="balanced", choices=PRESETS, help="speed against accuracy (default: balanced)")
    add("--translate", action="store_true", help="write English, whatever is spoken")
    add("--verbatim", action="store_true", help='keep hesitations such as "um", and words that break off')
    add("--mark-pauses", type=float, metavar="SECONDS", help="write pauses of this length or more as (2.5)")
    add(
        "--speakers",
        default="off",
        metavar="auto|N|channels|tracks|off",
        help="say who speaks: by voice, or a person to each channel or track (default: off)",
    )
    arguments.add_audio_arguments(parser)
    add_output_arguments(parser)


def run(args: argparse.Namespace) -> int:
    options, output = arguments.options_from(args), Output(args)
    batch = Batch(args.files, recordings_in, "recordings")
    output.prepare(batch.files, [Path(args.glossary)] if args.glossary else [])

    with arguments.engine_from(args) as engine:

        def transcribe(file: Path, label: str) -> None:
            if output.saved_before(file, args.model, args.engine, options):
                return
            with ProgressReporter(label, quiet=args.quiet) as progress:
                job = engine.transcribe(file, options, on_progress=progress, resume=True)
                job.keep_journal = True
                transcript = job.result()
            report_notices(transcript.notices, str(file))
            output.write_or_rescue(transcript, file)
            job.discard_journal()

        status = batch.run(transcribe, quiet=args.quiet)
    return output.finish(status)
