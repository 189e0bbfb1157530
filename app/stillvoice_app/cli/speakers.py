"""`stillvoice speakers`."""

import argparse
from pathlib import Path

from stillvoice import Engine
from stillvoice.imports.transcripts import read_transcript
from stillvoice.transcript.lone_speaker import without_speakers
from stillvoice_app.cli import arguments
from stillvoice_app.cli.output import Output, add_output_arguments
from stillvoice_app.cli.reporting import ProgressReporter, report_notices, report_voices


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(
        commands,
        "speakers",
        run,
        "find who says what in a saved transcript",
        "Find the speakers of a saved transcript, without transcribing again. The words stay as they are.",
        "MEDIA TRANSCRIPT ",
    )
    add = parser.add_argument
    add("media", type=Path, metavar="MEDIA", help="the audio or video file")
    add("transcript", type=Path, metavar="TRANSCRIPT", help="its transcript: JSON or subtitles")
    add("--speakers", default="auto", metavar="auto|N", help="how many people speak (default: auto)")
    add("--afresh", action="store_true", help="first remove the speakers and names that it has")
    add("--track", type=int, metavar="N", help="the audio track, from 1 (default: the transcript's)")
    add("--channel", type=int, metavar="N", help="one channel only, from 1 (default: the transcript's)")
    arguments.add_known_voices_argument(add)
    arguments.add_device_argument(add)
    arguments.add_encoding_argument(parser, "TRANSCRIPT")
    add_output_arguments(parser)


def run(args: argparse.Namespace) -> int:
    output = Output(args)
    arguments.refuse_recording(args.transcript, "transcript")
    saved = read_transcript(args.transcript, args.encoding)
    report_notices(saved.notices, str(args.transcript))
    transcript = without_speakers(saved.content) if args.afresh else saved.content
    output.prepare([args.media], [args.transcript])
    with (
        Engine(device=args.device) as engine,
        ProgressReporter(args.media.name, quiet=args.quiet) as progress,
    ):
        transcript = engine.find_speakers(
            transcript,
            args.media,
            args.speakers,
            track=args.track,
            channel=args.channel,
            known_voices=args.known_voices,
            on_progress=progress,
            resume=True,
        )
    news = (n for n in transcript.notices if n.kind == "speakers" or n not in saved.content.notices)
    report_notices(news, str(args.media))
    report_voices(transcript.voice_matches, str(args.media))
    output.write_or_rescue(transcript, args.media, args.transcript.stem)
    return 0
