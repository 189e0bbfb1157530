"""`stillvoice export`."""

import argparse

from stillvoice.exports import load
from stillvoice_app.cli.arguments import Commands
from stillvoice_app.cli.batch import Batch
from stillvoice_app.cli.output import Output, add_output_arguments


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "export",
        usage="stillvoice export JSON... [options]",
        help="turn saved JSON into other formats",
        description="Turn JSON saved by Stillvoice or openai-whisper into other formats. Needs no model.",
    )
    parser.add_argument("files", nargs="+", metavar="JSON", help="saved transcripts, or folders of them")
    add_output_arguments(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    output = Output(args)
    batch = Batch(args.files, lambda folder: sorted(folder.glob("[!.]*.json")), "JSON files")
    output.prepare(batch.files)
    return batch.run(lambda file, _label: output.write(load(file), file), quiet=args.quiet)
