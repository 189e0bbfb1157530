"""`stillvoice export`."""

import argparse
from pathlib import Path

from stillvoice.imports.json_file import read_json
from stillvoice_app.cli.arguments import Commands, add_command, add_encoding_argument
from stillvoice_app.cli.batch import Batch
from stillvoice_app.cli.output import Output, add_output_arguments
from stillvoice_app.cli.reporting import report_notices


def register(commands: Commands) -> None:
    parser = add_command(
        commands,
        "export",
        run,
        "turn saved JSON into other formats",
        "Turn JSON saved by Stillvoice or openai-whisper into other formats. Needs no model.",
        "JSON... ",
    )
    parser.add_argument("files", nargs="+", metavar="JSON", help="saved transcripts, or folders of them")
    add_encoding_argument(parser, "the JSON")
    add_output_arguments(parser)


def run(args: argparse.Namespace) -> int:
    output = Output(args)
    batch = Batch(args.files, lambda folder: sorted(folder.glob("[!.]*.json")), "JSON files")
    output.prepare(batch.files)

    def export(file: Path, _label: str) -> None:
        if output.saved_before(file, args.encoding):
            return
        transcript = read_json(file, args.encoding)
        report_notices(transcript.notices, str(file))
        output.write(transcript.content, file)

    return output.finish(batch.run(export, quiet=args.quiet))
