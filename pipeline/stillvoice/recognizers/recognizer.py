"""What turns windows into text. Every engine and device sits behind this one interface."""

from abc import abstractmethod
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol, Self

from stillvoice.options import Options
from stillvoice.recognizers.abilities import require_abilities
from stillvoice.speech.window import Span, Window
from stillvoice.transcript import Notice, Segment, Word
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.progress import Monitor
from stillvoice_models.family.abilities import Abilities
from stillvoice_models.family.model import SpeechModel
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.profiles import Profile


class LanguageSpan(NamedTuple):
    """A stretch of speech in one language."""

    language: str
    seconds: float
    probability: float


@dataclass(frozen=True)
class SoFar:
    """The confirmed words of speech that is still going on, on the recording's clock."""

    #: A few from before the window.
    earlier: tuple[Word, ...] = ()
    #: Those in the window. A model may write on from them, and then its result begins with them.
    known: tuple[Word, ...] = ()
    #: The language that each was written in, where there is one.
    languages: Mapping[Word, str] = field(default_factory=dict, compare=False)

    def in_language(self, language: str) -> Self:
        """Without the words of other languages, after which a model would translate what it hears."""

        def kept(words: tuple[Word, ...]) -> tuple[Word, ...]:
            return tuple(word for word in words if self.languages.get(word, language) == language)

        return replace(self, earlier=kept(self.earlier), known=kept(self.known))


@dataclass(frozen=True)
class JobSpec:
    """What a recognizer is told of a job."""

    options: Options
    #: The length of the audio where known. It chooses the graphs' shapes.
    seconds: float | None = None
    #: The languages of the windows that are already done, in order.
    languages: tuple[LanguageSpan, ...] = ()
    #: A stream's windows can't wait for each other, so each is asked for alone. This name makes them one job.
    stream: str = ""
    #: Given for a *pass*: a window that may end within a word, and will soon be heard again with more.
    so_far: SoFar | None = None
    #: Whether the text is read as it comes, so that early first words are worth a later end.
    is_watched: bool = False

    @property
    def last_language(self) -> LanguageSpan | None:
        return self.languages[-1] if self.languages else None


@dataclass(frozen=True)
class WindowResult:
    #: The window's end, like every time here, on the recording's clock.
    end: float
    segments: tuple[Segment, ...]
    device: str
    languages: tuple[LanguageSpan, ...] = ()
    notices: tuple[Notice, ...] = ()
    #: The models that wrote it, where a job has several.
    models: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return "".join(segment.text for segment in self.segments)

    @property
    def words(self) -> list[Word]:
        return [word for segment in self.segments for word in segment.words]

    def after(self, notices: Iterable[Notice]) -> Self:
        """With these notices before its own."""
        return replace(self, notices=(*notices, *self.notices))


class Detector(Protocol):
    #: The most spans that one call takes.
    most_spans: int

    def logits(self, window: Window, spans: Sequence[Span]) -> Floats:
        """[1 + spans, languages]: for the whole window, and then for each span of it."""


class Recognizer(Protocol):
    model_name: str
    #: Changes whenever the model or the engine does, so that no journal mixes two.
    fingerprint: str
    abilities: Abilities
    #: The longest window that the model takes.
    window_seconds: float

    @property
    def device(self) -> str:
        """The one that would take a window now."""

    def check(self, options: Options) -> None:
        """Raise OptionError if these options can't be served."""

    def recognize(
        self, job: JobSpec, windows: Iterator[Window], monitor: Monitor
    ) -> Generator[WindowResult, None, None]:
        """Exactly one result for each window, in order. It may read some windows ahead."""

    def close(self) -> None: ...


class ModelRecognizer(Recognizer):
    """One model as our own graphs, on one device, in this process. Each family has a subclass."""

    #: How often the known clips are repeated in a window by which devices are timed.
    timed_repeats = 1

    def __init__(self, model: SpeechModel, compiler: Compiler) -> None:
        self.model = model
        self.compiler = compiler
        self.model_name = model.name
        self.fingerprint = model.fingerprint
        self.abilities = model.abilities

    @property
    def device(self) -> str:
        return self.compiler.profile.name

    def on(self, profile: Profile) -> Self:
        return type(self)(self.model, Compiler(profile))

    def check(self, options: Options) -> None:
        require_abilities(options, self.model_name, self.model.abilities)

    @abstractmethod
    def trial_options(self, options: Options) -> Options:
        """Options that put the same graphs to work, on English speech. Equal graphs give equal options."""

    @abstractmethod
    def graphs(self, options: Options) -> list[Graph]:
        """Those that an accelerator needs for a job with these options."""

    def detector(self, monitor: Monitor) -> Detector:
        """Only of a model that detects languages."""
        raise NotImplementedError

    def kinds_of_job(self) -> list[Options]:
        """Trial options that between them use every graph. The plainest come first."""
        kinds = (
            Options(preset=preset, language=language, prompt=prompt)
            for preset in ("balanced", "accurate")
            for language, prompt in (("en", ""), (None, ""), ("en", "Any prompt"))
        )
        return list(dict.fromkeys(map(self.trial_options, kinds)))

    def every_graph(self) -> list[Graph]:
        return list(dict.fromkeys(graph for options in self.kinds_of_job() for graph in self.graphs(options)))
