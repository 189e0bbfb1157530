"""`stillvoice live`."""

import argparse
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from stillvoice import Live, OptionError, StillvoiceError
from stillvoice.live import LAGGING_SECONDS
from stillvoice_app.cli import arguments
from stillvoice_app.cli.reporting import ProgressReporter, say
from stillvoice_app.cli.streams import printable

if TYPE_CHECKING:
    from stillvoice_app.capture.audio_file import AudioFile
    from stillvoice_app.capture.sources import Source

_POLL_SECONDS = 0.05


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(
        commands,
        "live",
        run,
        "caption the microphone as you speak",
        "Caption the microphone until Ctrl+C. Confirmed text goes to standard output.",
        "",
    )
    audio = parser.add_argument_group("audio")
    add: arguments.Add = audio.add_mutually_exclusive_group().add_argument
    add("--microphone", metavar="N|NAME", help="its number, or part of its name (default: the system's)")
    add("--input", metavar="FILE|-", help="play a file at real pace; - reads 16 kHz mono 16-bit PCM")
    add("--list-microphones", action="store_true", help="list the microphones and exit")
    audio.add_argument(
        "--call", action="store_true", help="also hear what the computer plays, as a second channel"
    )
    audio.add_argument("--record", metavar="FILE.wav", help="also save the audio, as it comes")
    arguments.add_language_arguments(parser)
    arguments.add_model_argument(add := parser.add_argument_group("model").add_argument)
    arguments.add_device_argument(add)
    add = arguments.add_text_arguments(parser)
    add("-f", "--format", default="text", choices=("text", "json"), help="json is one update a line")
    add("-q", "--quiet", action="store_true", help="show only captions, notices and errors")


def run(args: argparse.Namespace) -> int:
    from stillvoice_app.capture import sources
    from stillvoice_app.capture.pcm import mixed, samples_of

    if args.list_microphones:
        return _list_microphones()
    if args.call and args.input is not None:
        raise OptionError("--call records the microphone and the computer's sound; leave out --input.")
    options, piped = arguments.options_from(args), args.input == "-"
    if args.input is None:
        source: Source = (microphone := sources.MicrophoneSource(args.microphone, say if args.call else None))
    else:
        source = sources.standard_input() if piped else sources.played_file(args.input, say)
    with ExitStack() as stack:
        live = stack.enter_context(Live(args.model, options, device=args.device))
        recording = _recording(args.record, 2 if args.call else 1, quiet=args.quiet)
        file = stack.enter_context(recording) if args.record else None

        def take(pcm: bytes) -> None:
            if file:
                file.write(pcm)
            live.feed(samples_of(mixed(pcm) if args.call else pcm))

        stack.callback(source.stop)
        # Whatever writes to the pipe may not be able to wait for the model.
        if piped:
            source.start(take)
        with ProgressReporter(quiet=args.quiet) as progress:
            live.load(progress)
        with _stop_requests() as stop:
            if not piped:
                source.start(take)
            if args.input is None and not args.quiet:
                also = " and the computer's sound" if args.call else ""
                say(f"Listening to {microphone.name}{also}; press Ctrl+C to stop.")
            _caption(live, source, stop, args.format)
    return 0


def _caption(live: Live, source: "Source", stop: threading.Event, output: str) -> None:
    """Whatever ends the audio, the words heard until then are still printed."""
    errors: list[Exception] = []
    printed = threading.Event()

    def print_all() -> None:
        try:
            _print(live, output)
        except Exception as error:
            errors.append(error)
        printed.set()

    threading.Thread(target=print_all, name="live-output", daemon=True).start()
    try:
        while source.running() and not stop.is_set() and not printed.wait(_POLL_SECONDS):
            pass
    except StillvoiceError as error:
        errors.append(error)
    source.stop()
    live.finish()
    stop.set()
    while not printed.wait(_POLL_SECONDS):
        pass
    if errors:
        raise errors[0]


def _print(live: Live, output: str) -> None:
    from stillvoice_app.cli.live_output import JsonCaptions, PlainCaptions, TerminalCaptions

    text = TerminalCaptions if sys.stdout.isatty() else PlainCaptions
    captions = JsonCaptions() if output == "json" else text()
    lagging, told = False, 0.0
    for update in live:
        captions.show(update)
        for notice in update.notices:
            captions.interrupt()
            say(notice.message)
        if update.lag >= max(LAGGING_SECONDS, 2 * told):
            lagging, told = True, update.lag
            captions.interrupt()
            say(f"Captions are {update.lag:.0f} s behind. No audio is lost; a smaller model is quicker.")
        elif lagging and update.lag < LAGGING_SECONDS / 4:
            lagging, told = False, 0.0
            captions.interrupt()
            say("Captions have caught up.")


@contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """The first Ctrl+C ends the audio. Once it has ended, Ctrl+C gives up on the last captions."""
    stop = threading.Event()

    def on_signal(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    before = {number: signal.signal(number, on_signal) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _recording(name: str, channels: int, *, quiet: bool) -> Iterator["AudioFile"]:
    from stillvoice_app.capture.audio_file import AudioFile

    if (path := Path(name).expanduser()).suffix.lower() != ".wav":
        raise OptionError(f"--record writes WAV, so {name} won't do; give a name that ends in .wav.")
    file = AudioFile(path, channels)
    try:
        yield file
    finally:
        file.close()
        if not file.seconds:
            path.unlink(missing_ok=True)
        elif not quiet:
            say(f"The recording is in {path}.")


def _list_microphones() -> int:
    from stillvoice_app.capture.sources import MicrophoneSource

    # It starts Qt, and says so if there is no microphone.
    MicrophoneSource(None)
    from stillvoice_app.capture.microphone import inputs

    for number, device in enumerate(inputs(), 1):
        print(f"{number}  {printable(device.description())}{' (default)' if device.isDefault() else ''}")
    return 0
