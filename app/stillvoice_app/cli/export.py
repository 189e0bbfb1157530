"""`stillvoice export`."""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

from stillvoice import Transcript
from stillvoice.exports.origins import recording_of
from stillvoice.exports.saving import unnumbered
from stillvoice.imports.transcripts import TRANSCRIPT_SUFFIXES, read_transcript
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
    batch = Batch(args.files, partial(_transcripts_in, output), "JSON or subtitle files")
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


def _transcripts_in(output: Output, folder: Path) -> list[Path]:
    """All but this command's own results, which would otherwise multiply each time it is run."""
    files = [f for f in folder.glob("[!.]*") if f.suffix.lower() in TRANSCRIPT_SUFFIXES and f.is_file()]
    # Of one name JSON comes first, so that the plain name goes to the result that was made from the most.
    files.sort(key=lambda file: (file.stem, file.suffix.lower() != ".json", file.suffix))
    if not any(map(output.could_save, files)):
        return files
    originals: dict[object, Path] = {}
    results = set()
    for file in sorted(files, key=output.could_save):
        keys = file.stem, (unnumbered(file.stem), recording_of(file))
        if output.could_save(file) and (original := originals.get(keys[0]) or originals.get(keys[1])):
            results.add(file)
            output.tell(f"{file}: taken for a result of {original.name}; name it to export it too.")
        else:
            for key in keys:
                originals.setdefault(key, file)
    return [file for file in files if file not in results]


def _without_cues(transcript: Transcript) -> Transcript:
    return replace(transcript, segments=tuple(replace(segment, cue=None) for segment in transcript.segments))
