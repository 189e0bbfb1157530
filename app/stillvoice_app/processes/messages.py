"""What the window, or the server, and a worker say to each other, as one JSON object a line.

The window sends a `Task`, and may follow it with `Cancel` or `Audio`. The worker answers with any number
of `Report`s, then exactly one `Ending`.
"""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from stillvoice import LiveUpdate, Notice, Options, Person, Progress, Segment, Transcript, VoiceMatch
from stillvoice.editing.subtitles.times import Move
from stillvoice.exports import DocumentStyle, SubtitleStyle
from stillvoice_app.settings import Recipe
from stillvoice_models.store.catalogue import ModelEntry


class Message(Struct, tag=True): ...


class Transcribe(Message):
    """The first five fields are the `Job`'s, and the last six the `Settings`'."""

    media: Path
    recipe: Recipe
    title: str
    redo_of: int | None = None
    attempt: str = ""
    #: Another job may continue from this recording's journals.
    keep_journals: bool = False
    export_formats: tuple[str, ...] = ()
    export_folder: str = ""
    subtitles: SubtitleStyle | None = None
    threads: int | None = None
    documents: DocumentStyle | None = None
    export_offset: str = ""


class FindSpeakers(Message):
    entry_id: int
    media: Path
    #: None counts them.
    count: int | None = None
    #: Also where a person gave the speaker.
    afresh: bool = False
    #: Whether the user has agreed to download the speaker models.
    download: bool = False
    threads: int | None = None
    device: str = "auto"


class NameSpeakers(Message):
    entry_id: int
    media: Path
    #: Whether the user has agreed to download the speaker models.
    download: bool = False
    threads: int | None = None
    device: str = "auto"


class RememberVoice(Message):
    """The other fields are as for `NameSpeakers`."""

    entry_id: int
    media: Path
    #: Of the speaker, and of the person.
    name: str
    download: bool = False
    threads: int | None = None
    device: str = "auto"


class Retime(Message):
    entry_id: int
    media: Path
    recipe: Recipe
    threads: int | None = None


class Caption(Message):
    recipe: Recipe
    threads: int | None = None


class Dictate(Message):
    """Its speech follows as `Audio`."""

    options: Options
    device: str
    threads: int | None = None


class ListModels(Message): ...


class ChangeModel(Message):
    action: Literal["download", "import", "pack", "remove"]
    name: str = ""
    #: What to import, or where to pack.
    path: Path = Path()


class CompileModel(Message):
    """It ends once the compile has begun, in a process that outlasts the worker."""

    name: str
    device: str
    preset: str


class ServedModel(Struct, frozen=True):
    name: str
    device: str
    threads: int | None = None


class LoadModel(Message):
    model: ServedModel
    download: bool = False


class TranscribeUpload(Message):
    """The file's bytes follow as `Audio`."""

    model: ServedModel
    options: Options
    suffix: str


class Serve(Message):
    """For the window's server, which is no worker."""

    model: ServedModel
    port: int


class Cancel(Message): ...


class Audio(Message):
    #: PCM from a microphone, or a piece of an upload. Empty when no more will come.
    content: bytes


class Progressed(Message):
    progress: Progress


class SegmentFound(Message):
    segment: Segment


class Status(Message):
    language: str | None = None
    language_probability: float | None = None
    notices: tuple[Notice, ...] = ()


class CaptionsReady(Message): ...


class Captioned(Message):
    update: LiveUpdate


class Filed(Message):
    """A whole transcript is in the library."""

    entry_id: int
    exported: tuple[Path, ...] = ()
    export_problem: str = ""
    #: It took the place of a whole transcript.
    replaced: bool = False


class Passage(Message):
    segments: tuple[Segment, ...]
    model: str


class Transcribed(Message):
    transcript: Transcript


class SpeakersFound(Message):
    segments: tuple[Segment, ...]
    notices: tuple[Notice, ...]
    matches: tuple[VoiceMatch, ...] = ()


class SpeakersNamed(Message):
    matches: tuple[VoiceMatch, ...]


class VoiceRemembered(Message):
    person: Person


class Retimed(Message):
    moves: tuple[Move, ...]
    notices: tuple[Notice, ...]


class ModelList(Message):
    models: list[ModelEntry]
    #: As `cpu_speed.estimate` gives it.
    cpu_speed: float
    speakers: ModelEntry | None = None


class Compiling(Message):
    name: str
    #: None if there is nothing to compile, or it can't be done now.
    device: str | None


class Done(Message):
    #: The model that was changed, if any.
    name: str = ""


class Failed(Message):
    message: str
    blames_model: bool = False
    library_damaged: bool = False
    #: For the log: the error's class and lines of code. Its message can quote the transcript.
    trace: str = ""
    blames_file: bool = False
    blames_options: bool = False


class Stopped(Message):
    #: False if it was cancelled.
    crashed: bool = False


Task = (
    Transcribe
    | FindSpeakers
    | NameSpeakers
    | RememberVoice
    | Retime
    | Caption
    | Dictate
    | ListModels
    | ChangeModel
    | CompileModel
    | LoadModel
    | TranscribeUpload
)
Request = Task | Cancel | Audio
Report = Progressed | SegmentFound | Status | CaptionsReady | Captioned
Ending = (
    Filed
    | Passage
    | Transcribed
    | SpeakersFound
    | SpeakersNamed
    | VoiceRemembered
    | Retimed
    | ModelList
    | Compiling
    | Done
    | Failed
    | Stopped
)
