"""Whisper as our own static graphs."""

import re
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import partial

from stillvoice.options import Options
from stillvoice.recognizers.language import LanguageTracker
from stillvoice.recognizers.recognizer import JobSpec, ModelRecognizer, SoFar, WindowResult
from stillvoice.recognizers.whisper.continuation import warm_up, write_on
from stillvoice.recognizers.whisper.decoding.plan import SHORT_CLIP_SECONDS, Plan, pass_plans, plan
from stillvoice.recognizers.whisper.decoding.row import run_rows
from stillvoice.recognizers.whisper.decoding.vocabulary import Vocabulary
from stillvoice.recognizers.whisper.detection import LoneDetector
from stillvoice.recognizers.whisper.previous_text import previous_text
from stillvoice.recognizers.whisper.window_reader import WindowReader
from stillvoice.speech.queue import WindowQueue
from stillvoice.speech.window import Window
from stillvoice.transcript import Notice
from stillvoice_models.base.progress import Monitor
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.graph import Graph
from stillvoice_models.whisper.graphs.encoder import EncoderGraph
from stillvoice_models.whisper.model import Model
from stillvoice_models.whisper.network import Network
from stillvoice_models.whisper.stepper import StepShape

_SHORT_CONTEXT_LOGPROB = -0.6
#: In encoder frames. Whisper ends its text more surely when it hears some silence after the speech.
_PASS_PADDING = 25
_FRAMES_A_SECOND = 50
#: Too long to be stepped through, so it takes the prompt graph. It gives away no word of the self-check.
_TRIAL_PROMPT = (  # untranslated
    "Good morning, and welcome back. Last week we spoke about rivers, mountains, trains and old maps. "
    "Today we turn to something else."
)


class WhisperRecognizer(ModelRecognizer):
    model: Model

    def __init__(self, model: Model, compiler: Compiler) -> None:
        super().__init__(model, compiler)
        self.window_seconds = model.window_seconds
        self.vocabulary = Vocabulary(model.tokenizer_file, model.dimensions.vocabulary)
        self._networks: dict[EncoderGraph, Network] = {}
        self._warm: set[Plan] = set()

    def network(self, encoder: EncoderGraph) -> Network:
        if encoder not in self._networks:
            self._networks[encoder] = Network(self.compiler, encoder, self.vocabulary.language_tokens)
        return self._networks[encoder]

    def trial_options(self, options: Options) -> Options:
        return Options(
            language="en" if self.fixed_language(options) else None,
            prompt=_TRIAL_PROMPT if options.glossary or options.prompt.strip() else "",
            preset="accurate" if options.preset == "accurate" else "balanced",
        )

    def graphs(self, options: Options) -> list[Graph]:
        trial = self.trial_options(options)
        chosen = self.plan(JobSpec(replace(trial, preset=options.preset)))
        network = self.network(chosen.encoder)
        lengths = [1] * (not trial.language) + list(network.decoders.lengths[1:]) * bool(trial.prompt)
        return [chosen.encoder, network.step_graph(chosen.step), *map(network.decoders.graph, lengths)]

    def previous_tokens(self, options: Options) -> tuple[tuple[int, ...], tuple[Notice, ...]]:
        """The glossary and the prompt, with a notice if they were cut."""
        encode, limit = self.vocabulary.encode, self.model.dimensions.text_positions // 2 - 1
        text, notices = previous_text(options, lambda text: len(encode(f" {text}")) <= limit)
        return tuple(encode(f" {text}") if text else ()), notices

    def plan(self, job: JobSpec) -> Plan:
        prompt_length = len(self.previous_tokens(job.options)[0])
        return plan(self.model, self.compiler.profile, job.options.preset, job.seconds, prompt_length)

    def fixed_language(self, options: Options) -> str | None:
        """The language, when there is nothing to detect."""
        if not self.model.multilingual:
            return "en"
        return options.possible_languages[0] if len(options.possible_languages) == 1 else None

    def recognize(
        self, job: JobSpec, windows: Iterator[Window], monitor: Monitor
    ) -> Generator[WindowResult, None, None]:
        queue = WindowQueue(windows)
        if not queue.peek(1):
            return
        if job.so_far:
            yield from self._pass(job, job.so_far, queue, monitor)
            return
        chosen = self.plan(job)
        # A long-lived engine would otherwise hold the graphs of every preset it has served.
        for unused in [
            e for e in self._networks if e != chosen.encoder and e.context == chosen.encoder.context
        ]:
            del self._networks[unused]
        first = queue.peek(1)[0]
        may_be_all = not job.languages and first.seconds <= SHORT_CLIP_SECONDS
        if chosen.short_encoder and may_be_all and len(queue.peek(2)) == 1:
            [result] = self._run(job, chosen.short_encoder, chosen.step, WindowQueue([first]), monitor)
            if _looks_right(result):
                yield result
                return
        yield from self._run(job, chosen.encoder, chosen.step, queue, monitor)

    def detector(self, monitor: Monitor) -> LoneDetector:
        chosen = self.plan(JobSpec(Options(), self.window_seconds))
        return LoneDetector(self.network(chosen.encoder), self.vocabulary.start, monitor)

    def _run(
        self, job: JobSpec, encoder: EncoderGraph, step: StepShape, queue: WindowQueue, monitor: Monitor
    ) -> Iterator[WindowResult]:
        network = self.network(encoder)
        return run_rows(
            network,
            step,
            self.vocabulary,
            monitor,
            queue,
            self._reader(job, queue).read,
            hurry=job.is_watched,
        )

    def _pass(
        self, job: JobSpec, so_far: SoFar, queue: WindowQueue, monitor: Monitor
    ) -> Iterator[WindowResult]:
        reader, profile = self._reader(job, queue), self.compiler.profile
        plans = pass_plans(self.model, profile, len(reader.previous))
        for cold in [each for each in plans if profile.compiles_quickly and each not in self._warm]:
            monitor.check()
            detecting = not isinstance(reader.language, str)
            warm_up(self.network(cold.encoder), cold.step, self.vocabulary.start, detecting=detecting)
            self._warm.add(cold)
        needed = queue.peek()[0].seconds * _FRAMES_A_SECOND + _PASS_PADDING
        chosen = next((each for each in plans if each.encoder.context >= needed), plans[-1])
        work = partial(write_on, reader, so_far)
        return run_rows(self.network(chosen.encoder), chosen.step, self.vocabulary, monitor, queue, work)

    def _reader(self, job: JobSpec, queue: WindowQueue) -> WindowReader:
        options = job.options
        language = self.fixed_language(options) or LanguageTracker(
            list(self.vocabulary.languages), options.candidates, job.languages, lambda: queue.peek(2)
        )
        return WindowReader(options, *self.previous_tokens(options), language)

    def close(self) -> None:
        self._networks.clear()
        self._warm.clear()


def _looks_right(result: WindowResult) -> bool:
    """Whether a result from a short context can stand. There, mistakes show as doubt or repetition."""
    sure = all(
        s.avg_logprob > _SHORT_CONTEXT_LOGPROB and not (s.flags or s.temperature) for s in result.segments
    )
    text = "".join(segment.text for segment in result.segments).casefold()
    words = re.findall(r"\w+", text)
    missed = any(notice.kind == "missed_speech" for notice in result.notices)
    triples = list(zip(words, words[1:], words[2:], strict=False))
    return sure and bool(text) and not missed and len(set(triples)) == len(triples)
