"""`stillvoice transcribe`."""

import argparse
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from stillvoice import OptionError, Progress, Transcript, Transcription
from stillvoice.audio.folders import recordings_in
from stillvoice.audio.parts import name_in_messages
from stillvoice.options import PRESETS
from stillvoice.text.languages import LANGUAGES
from stillvoice_app.cli import arguments
from stillvoice_app.cli.automatic import is_auto
from stillvoice_app.cli.batch import Batch
from stillvoice_app.cli.keeping import add_library_arguments, keeping_from
from stillvoice_app.cli.output import STANDARD_INPUT, Output, add_output_arguments
from stillvoice_app.cli.reporting import ProgressReporter, report_notices, report_voices, say
from stillvoice_app.cli.streams import write_output
from stillvoice_app.cli.whisper_flags import WhisperFlags, add_whisper_flags, printed

if TYPE_CHECKING:
    from stillvoice.audio.sources import Rereadable


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(
        commands,
        "transcribe",
        run,
        "turn recordings into text or subtitles",
        "Turn recordings into text or subtitles. An interrupted run continues where it stopped. "
        "The flags of openai-whisper work too.",
        "FILE... ",
    )
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="audio or video files, folders of them, or - for standard input",
    )
    parser.add_argument(
        "--join", action="store_true", help="the files are parts of one recording; make one transcript"
    )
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
    arguments.add_known_voices_argument(add)
    arguments.add_audio_arguments(parser)
    add_output_arguments(parser, many=True)
    add_library_arguments(parser)
    add_whisper_flags(parser)


def run(args: argparse.Namespace) -> int:
    whisper = WhisperFlags(args)
    options, output = arguments.options_from(args), Output(args, whisper.render)
    clips = [replace(options, start=start, end=end) for start, end in whisper.clips]
    batch = Batch(args.files, recordings_in, "recordings")
    if args.join:
        batch.join(quiet=args.quiet)
    output.prepare(batch.files, [Path(args.glossary)] if args.glossary else [])
    unnamed = () if options.known_voices else ("unnamed",)
    keeping = keeping_from(args, args.model, args.engine, clips, *unnamed)
    # Standard output is for the transcript, unless that is saved.
    show = (say if output.prints else _print) if whisper.verbose else None

    with arguments.engine_from(args) as engine:

        def transcribe(file: Path, label: str) -> None:
            saved = output.saved_before(file, args.model, args.engine, clips)
            kept = keeping.kept_before(file) if keeping else None
            if kept and not saved:
                text, title = kept
                output.write(text, file, title)
            if kept or (saved and not keeping):
                return
            source, transcriptions = _opened(file), []
            with ProgressReporter(label, quiet=args.quiet) as bar:
                progress = partial(_until_transcribing, bar) if show else bar
                for clip in clips:
                    transcriptions.append(engine.transcribe(source, clip, on_progress=progress, resume=True))
                    transcriptions[-1].keep_journal = True
                    _finish(transcriptions[-1], show)
            transcript = _joined([transcription.result() for transcription in transcriptions])
            name = name_in_messages(file)
            if is_auto(args.model) and transcript.segments and not args.quiet:
                say(f"{name}: Transcribed with {transcript.model.replace('+', ' and ')}.")
            report_notices(transcript.notices, name)
            report_voices(transcript.voice_matches, str(file))
            try:
                if keeping:
                    keeping.keep(transcript, file)
            finally:
                if not saved:
                    output.write_or_rescue(transcript, file)
            for transcription in transcriptions:
                transcription.discard_journal()

        status = batch.run(transcribe, quiet=args.quiet)
    return output.finish(status)


def _opened(file: Path) -> "Rereadable":
    """Standard input and pipes, such as the shell's <(...), can be read only once."""
    from stillvoice.audio.sources import rereadable

    if file == STANDARD_INPUT:
        if sys.stdin is None or sys.stdin.isatty():
            raise OptionError(
                "Nothing is piped in; give a file, or pipe one as in: cat talk.mp3 | stillvoice transcribe -"
            )
        return rereadable(sys.stdin.buffer, name="Standard input")
    with suppress(OSError, ValueError):
        if stat.S_ISFIFO(file.stat().st_mode):
            with file.open("rb") as pipe:
                return rereadable(pipe, name=str(file))
    return file


def _until_transcribing(bar: ProgressReporter, progress: Progress) -> None:
    """From then on the printed segments show the progress, and would tear a bar."""
    if progress.phase == "transcribing":
        bar.close()
    else:
        bar(progress)


def _print(line: str) -> None:
    write_output(f"{line}\n".encode())


def _finish(transcription: Transcription, show: Callable[[str], None] | None) -> None:
    if not show:
        transcription.result()
        return
    for count, segment in enumerate(transcription):
        if not count and transcription.language_probability is not None:
            show(f"Detected language: {LANGUAGES.get(transcription.language or '', transcription.language)}")
        show(printed(segment))


def _joined(parts: list[Transcript]) -> Transcript:
    if len(parts) == 1:
        return parts[0]
    segments = tuple(segment for part in parts for segment in part.segments)
    notices = (notice for part in parts for notice in part.notices)
    kept = dict.fromkeys(notice for notice in notices if not (segments and notice.kind == "no_speech"))
    longest = max(parts, key=lambda part: len(part.text))
    models = dict.fromkeys(name for part in parts if part.segments for name in part.model.split("+"))
    return replace(longest, segments=segments, notices=tuple(kept), model="+".join(models) or longest.model)
