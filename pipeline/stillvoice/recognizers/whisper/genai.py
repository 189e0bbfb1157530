"""The genai engine: our media, speech detection and exports around Intel's Whisper pipeline.

That pipeline reports no probabilities, so nothing is retried and no word is marked as unsure.
"""

from collections.abc import Generator, Iterator
from dataclasses import replace
from pathlib import Path

from stillvoice.errors import DeviceError, OptionError
from stillvoice.options import Options
from stillvoice.recognizers.abilities import require_abilities
from stillvoice.recognizers.finishing import Text, finished
from stillvoice.recognizers.recognizer import JobSpec, LanguageSpan, WindowResult
from stillvoice.recognizers.whisper.decoding.repetition import HIGHEST_COMPRESSION, compression_ratio
from stillvoice.recognizers.whisper.decoding.search import MOST_TOKENS
from stillvoice.recognizers.whisper.previous_text import previous_text
from stillvoice.speech.window import Window
from stillvoice.transcript import Notice, Word
from stillvoice.words.holes import find_holes
from stillvoice.words.segments import segment_of, text_of
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor
from stillvoice_models.devices import genai_cache, old_compiler
from stillvoice_models.whisper.genai import Generated, Pipeline, has_device, read_export

_LONGEST_PROMPT = 219
_UNKNOWN_PROBABILITY = 0.0


class GenaiRecognizer:
    window_seconds = 30.0

    def __init__(self, model: str | Path, device: str, threads: int | None = None) -> None:
        self._export = read_export(model)
        self._notices: list[Notice] = []
        self._pipeline = self._open(device, threads)
        self.model_name = self._export.folder.name
        self.abilities = replace(self._export.abilities, aligns=False)
        self.fingerprint = self._export.fingerprint
        self.device = self._pipeline.device

    def check(self, options: Options) -> None:
        require_abilities(options, self.model_name, self._export.abilities)
        if len(options.candidates) > 1 and not options.language:
            raise OptionError(
                phrase(
                    "The genai engine can't limit detection to some languages; "
                    "name one or use the static engine."
                )
            )
        if options.preset != "balanced":
            raise OptionError(
                phrase(
                    "The genai engine has no {preset} preset; leave it out, or use the static engine.",
                    preset=options.preset,
                )
            )
        if self.device == "npu" and (options.glossary or options.prompt.strip()):
            raise OptionError(
                phrase(
                    "The genai engine takes no glossary or prompt on the NPU; "
                    "use the CPU, or the static engine."
                )
            )
        if options.verbatim:
            raise OptionError(phrase("The genai engine can't write verbatim; use the static engine."))

    def recognize(
        self, job: JobSpec, windows: Iterator[Window], monitor: Monitor
    ) -> Generator[WindowResult, None, None]:
        options = job.options
        prompt, notices = previous_text(
            options, lambda text: self._pipeline.count_tokens(text) <= _LONGEST_PROMPT
        )
        self._notices += notices
        for window in windows:
            monitor.check()
            generated = self._pipeline.generate(
                window.samples,
                language=options.language or next(iter(options.candidates), None),
                translate=options.translate,
                prompt=prompt,
                most_tokens=MOST_TOKENS,
                stop=monitor.cancel.is_set,
            )
            monitor.check()
            yield self._result(window, generated, options)

    def close(self) -> None:
        if hasattr(self, "_pipeline"):
            del self._pipeline

    def _open(self, device: str, threads: int | None) -> Pipeline:
        if device == "fastest":
            raise OptionError(
                phrase("The genai engine can't time the devices; name one, or use the static engine.")
            )
        if device == "auto" and has_device("npu"):
            try:
                return self._load("npu")
            except DeviceError:
                message = phrase(
                    "OpenVINO GenAI failed on the NPU, so the CPU was used; choose the NPU to see why."
                )
                self._notices.append(Notice("device", message))
        return self._load("cpu" if device == "auto" else device, threads)

    def _load(self, device: str, threads: int | None = None) -> Pipeline:
        if old_compiler.is_too_slow(device, self._export.encoder_layers) and has_device(device):
            raise DeviceError(
                phrase(
                    "The NPU needs OpenVINO 2026.5 or later to compile a model larger than small; "
                    "use a smaller one, the CPU, or the static engine with a newer OpenVINO."
                )
            )
        try:
            return Pipeline(self._export, device, genai_cache.folder(), threads)
        finally:
            genai_cache.trim()

    def _result(self, window: Window, generated: Generated, options: Options) -> WindowResult:
        words = list(_in_order(generated))
        flags = ("repetition",) if words and compression_ratio(text_of(words)) > HIGHEST_COMPRESSION else ()
        text = Text([segment_of(words, flags=flags)] if words else [], find_holes(window, words))
        spoken = LanguageSpan(generated.language, window.speech_seconds, _UNKNOWN_PROBABILITY)
        notices, self._notices = self._notices, []
        return finished(window, text, spoken, options, self.device).after(notices)


def _in_order(generated: Generated) -> Iterator[Word]:
    reached = 0.0
    for text, start, end in generated.words:
        if text.strip():
            start = max(start, reached)
            reached = max(start, end)
            yield Word(text, start, reached)
