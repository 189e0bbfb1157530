"""The static engine: Whisper as our own graphs, on one device, in this process."""

import re
from collections import deque
from collections.abc import Generator, Iterator
from itertools import islice

from stillvoice.decoding.language import LanguageTracker
from stillvoice.decoding.plan import SHORT_CLIP_SECONDS, Plan, plan
from stillvoice.decoding.row import run_rows
from stillvoice.decoding.vocabulary import Vocabulary
from stillvoice.errors import OptionError
from stillvoice.options import Options
from stillvoice.recognizers.recognizer import Job, WindowResult
from stillvoice.recognizers.window_reader import WindowReader
from stillvoice.speech.window import Window
from stillvoice.text.languages import LANGUAGES
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.progress import Monitor
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import Profile
from stillvoice_models.whisper.graphs import EncoderGraph
from stillvoice_models.whisper.model import Model
from stillvoice_models.whisper.network import Network, StepShape

_SHORT_CONTEXT_LOGPROB = -0.6


class StaticRecognizer:
    def __init__(self, model: Model, profile: Profile) -> None:
        self.model = model
        self.model_name = model.name
        self.fingerprint = model.fingerprint
        self.device = profile.name
        self.compiler = Compiler(model, profile)
        self.vocabulary = Vocabulary(model.tokenizer_file, model.dimensions.vocabulary)
        self._networks: dict[EncoderGraph, Network] = {}

    def network(self, encoder: EncoderGraph) -> Network:
        if encoder not in self._networks:
            self._networks[encoder] = Network(self.compiler, encoder, self.vocabulary.language_tokens)
        return self._networks[encoder]

    def check(self, options: Options) -> None:
        name = self.model_name
        multilingual = self.model.dimensions.multilingual
        if options.translate and not self.model.translates:
            why = "was not trained to translate" if multilingual else "knows only English"
            raise OptionError(f"The model {name} {why}; translate with small, medium or large-v3.")
        for code in filter(None, (options.language, *options.candidates)):
            if code not in (self.vocabulary.languages if multilingual else ("en",)):
                raise OptionError(
                    f"The model {name} does not know {LANGUAGES[code]}; choose another, such as large-v3."
                )
        self.prompt(options)

    def prompt(self, options: Options) -> tuple[int, ...]:
        """The glossary and the prompt, as the text that came before each window."""
        glossary = f" {', '.join(options.glossary)}." if options.glossary else ""
        text = glossary + (f" {options.prompt.strip()}" if options.prompt.strip() else "")
        if not text:
            return ()
        limit = self.model.dimensions.text_positions // 2 - 1
        tokens = self.vocabulary.encode(text[: 100 * limit])
        if len(tokens) > limit:
            raise OptionError(
                f"The glossary and prompt are longer than the {limit} tokens (about 60 names) that Whisper "
                "can take; keep only what this recording needs."
            )
        return (self.vocabulary.previous, *tokens)

    def plan(self, job: Job) -> Plan:
        prompt_length = len(self.prompt(job.options))
        return plan(self.model, self.compiler.profile, job.options.preset, job.seconds, prompt_length)

    def fixed_language(self, options: Options) -> str | None:
        """The language, when there is nothing to detect."""
        if not self.model.dimensions.multilingual:
            return "en"
        return options.language or (options.candidates[0] if len(options.candidates) == 1 else None)

    def recognize(
        self, job: Job, windows: Iterator[Window], monitor: Monitor
    ) -> Generator[WindowResult, None, None]:
        queue = _Peekable(windows)
        if not queue.peek(1):
            return
        chosen = self.plan(job)
        # A long-lived engine would otherwise hold the graphs of every preset it has served.
        for unused in [
            e for e in self._networks if e != chosen.encoder and e.context == chosen.encoder.context
        ]:
            del self._networks[unused]
        first = queue.peek(1)[0]
        may_be_all = not job.heard and first.seconds <= SHORT_CLIP_SECONDS
        if chosen.short_encoder and may_be_all and len(queue.peek(2)) == 1:
            [result] = self._run(job, chosen.short_encoder, chosen.step, _Peekable(iter([first])), monitor)
            if _looks_right(result):
                yield result
                return
        yield from self._run(job, chosen.encoder, chosen.step, queue, monitor)

    def _run(
        self, job: Job, encoder: EncoderGraph, step: StepShape, queue: "_Peekable", monitor: Monitor
    ) -> Iterator[WindowResult]:
        options = job.options
        language = self.fixed_language(options) or LanguageTracker(
            list(self.vocabulary.languages), options.candidates, job.heard, lambda: queue.peek(2)
        )
        reader = WindowReader(options, self.prompt(options), language)
        network = self.network(encoder)
        return run_rows(network, step, self.vocabulary, monitor, queue, reader.read, queue.next_samples)

    def close(self) -> None:
        self._networks.clear()


def _looks_right(result: WindowResult) -> bool:
    """Whether a result from a short context can stand. There, mistakes show as doubt or repetition."""
    sure = all(
        s.avg_logprob > _SHORT_CONTEXT_LOGPROB and not (s.flags or s.temperature) for s in result.segments
    )
    text = "".join(segment.text for segment in result.segments).casefold()
    words = re.findall(r"\w+", text)
    triples = list(zip(words, words[1:], words[2:], strict=False))
    return sure and bool(text) and not result.notices and len(set(triples)) == len(triples)


class _Peekable:
    def __init__(self, windows: Iterator[Window]) -> None:
        self._windows = windows
        self._ahead: deque[Window] = deque()

    def __iter__(self) -> Iterator[Window]:
        while self.peek(1):
            yield self._ahead.popleft()

    def peek(self, count: int) -> list[Window]:
        self._ahead.extend(islice(self._windows, max(0, count - len(self._ahead))))
        return list(islice(self._ahead, count))

    def next_samples(self) -> Floats | None:
        return next((window.samples for window in self.peek(1)), None)
