"""`stillvoice export`."""

import argparse
from dataclasses import replace
from pathlib import Path

from stillvoice import Transcript
from stillvoice.imports.transcripts import SUBTITLE_SUFFIXES, read_transcript
from stillvoice_app.cli.arguments import Commands, add_command, add_encoding_argument
from stillvoice_app.cli.batch import Batch
from stillvoice_app.cli.output import Output, add_output_arguments
from stillvoice_app.cli.reporting import report_notices, say


def register(commands: Commands) -> None:
    parser = add_command(
        commands,
        "export",
        run,
        "turn a transcript or subtitles into other formats",
        "Turn subtitles (SRT, VTT, ASS, SBV) or JSON (Stillvoice, openai-whisper, WhisperX, whisper.cpp) "
        "into other formats. Needs no model.",
        "FILE... ",
    )
    parser.add_argument("files", nargs="+", metavar="FILE", help="transcripts, or folders of them")
    parser.add_argument(
        "--recut", action="store_true", help="cut subtitles afresh instead of keeping their cues"
    )
    add_encoding_argument(parser, "the files")
    add_output_arguments(parser, many=True)


def run(args: argparse.Namespace) -> int:
    output = Output(args)
    batch = Batch(args.files, _transcripts_in, "JSON or subtitle files")
    output.prepare(batch.files)

    def export(file: Path, _label: str) -> None:
        if output.saved_before(file, args.encoding, args.recut):
            return
        read = read_transcript(file, args.encoding)
        report_notices(read.notices, str(file))
        transcript = _without_cues(read.content) if args.recut else read.content
        if output.has_limits and any(segment.cue for segment in transcript.segments):
            say(f"{file}: Its cues are kept as they are; add --recut to cut them to these limits.")
        output.write(transcript, file)

    return output.finish(batch.run(export, quiet=args.quiet))


def _transcripts_in(folder: Path) -> list[Path]:
    """Beside JSON, subtitles are usually its exports."""
    subtitles = (file for file in folder.glob("[!.]*") if file.suffix.lower() in SUBTITLE_SUFFIXES)
    return sorted(folder.glob("[!.]*.json")) or sorted(subtitles)


def _without_cues(transcript: Transcript) -> Transcript:
    return replace(transcript, segments=tuple(replace(segment, cue=None) for segment in transcript.segments))
