"""The genai engine: our media, speech detection and exports around Intel's Whisper pipeline.

That pipeline reports no probabilities, so nothing is retried and no word is marked as unsure.
"""

from collections.abc import Generator, Iterator, Sequence
from pathlib import Path

from stillvoice.decoding.search import MOST_TOKENS, compression_ratio
from stillvoice.decoding.style import in_chinese_script
from stillvoice.errors import DeviceError, OptionError
from stillvoice.options import Options
from stillvoice.recognizers.recognizer import Heard, Job, WindowResult
from stillvoice.speech.window import Window, overlap
from stillvoice.text.languages import LANGUAGES
from stillvoice.text.timecodes import clock
from stillvoice.transcript import Notice, Segment, Word
from stillvoice.words.segments import sentences
from stillvoice_models.base.progress import Monitor
from stillvoice_models.whisper.genai import Generated, Pipeline, has_device, read_export

_LONGEST_PROMPT = 219
_LOOPING_RATIO = 2.4
_MISSED_SECONDS = 1.5
_UNKNOWN_PROBABILITY = 0.0


class GenaiRecognizer:
    def __init__(self, model: str | Path, device: str) -> None:
        self._export = read_export(model)
        self._notices: list[Notice] = []
        self._pipeline = self._open(device)
        self.model_name = self._export.folder.name
        self.fingerprint = self._export.fingerprint
        self.device = self._pipeline.device

    def check(self, options: Options) -> None:
        name, known = self.model_name, self._export.languages
        if options.translate and not self._export.translates:
            why = "was not trained to translate" if known else "knows only English"
            raise OptionError(f"The model {name} {why}; translate with small, medium or large-v3.")
        for code in filter(None, (options.language, *options.candidates)):
            if code not in (known or ("en",)):
                raise OptionError(f"The model {name} does not know {LANGUAGES[code]}; choose one that does.")
        if len(options.candidates) > 1 and not options.language:
            raise OptionError(
                "The genai engine can't limit detection to some languages; name one or use the static engine."
            )
        if options.preset != "balanced":
            raise OptionError(
                f"The genai engine has no {options.preset} preset; leave it out, or use the static engine."
            )
        if prompt := _prompt(options):
            self._check_prompt(prompt)

    def recognize(
        self, job: Job, windows: Iterator[Window], monitor: Monitor
    ) -> Generator[WindowResult, None, None]:
        options = job.options
        for window in windows:
            if window.script is not None:
                raise OptionError("The genai engine can't time a given text; use the static engine.")
            monitor.check()
            generated = self._pipeline.generate(
                window.samples,
                language=options.language or next(iter(options.candidates), None),
                translate=options.translate,
                prompt=_prompt(options),
                most_tokens=MOST_TOKENS,
                stop=monitor.cancel.is_set,
            )
            monitor.check()
            yield self._result(window, generated, options)

    def close(self) -> None:
        if hasattr(self, "_pipeline"):
            del self._pipeline

    def _open(self, device: str) -> Pipeline:
        if device == "auto" and has_device("npu"):
            try:
                return Pipeline(self._export, "npu")
            except DeviceError:
                message = "OpenVINO GenAI failed on the NPU, so the CPU was used; choose the NPU to see why."
                self._notices.append(Notice("device", message))
        return Pipeline(self._export, "cpu" if device == "auto" else device)

    def _check_prompt(self, prompt: str) -> None:
        if self.device == "npu":
            raise OptionError(
                "The genai engine takes no glossary or prompt on the NPU; use the CPU, or the static engine."
            )
        if self._pipeline.count_tokens(prompt[: 100 * _LONGEST_PROMPT]) > _LONGEST_PROMPT:
            raise OptionError(
                f"The glossary and prompt are longer than the {_LONGEST_PROMPT} tokens (about 60 names) that "
                "the genai engine can take; keep only what this recording needs."
            )

    def _result(self, window: Window, generated: Generated, options: Options) -> WindowResult:
        words = _on_clock(window, generated)
        if generated.language == "zh" and not options.translate:
            words = in_chinese_script(words, options.chinese_script)
        flags = ("repetition",) if words and compression_ratio(_text(words)) > _LOOPING_RATIO else ()
        segments = tuple(
            Segment(
                part[0].start,
                part[-1].end,
                _text(part),
                tuple(part),
                language=generated.language,
                flags=flags,
            )
            for part in sentences(words)
        )
        notices, self._notices = (*self._notices, *_missed(window, generated)), []
        heard = Heard(generated.language, overlap(window.speech, 0, window.seconds), _UNKNOWN_PROBABILITY)
        return WindowResult(window.end, segments, self.device, (heard,), notices)


def _prompt(options: Options) -> str:
    glossary = f"{', '.join(options.glossary)}." if options.glossary else ""
    return f"{glossary} {options.prompt.strip()}".strip()


def _text(words: Sequence[Word]) -> str:
    return "".join(word.word for word in words)


def _on_clock(window: Window, generated: Generated) -> list[Word]:
    words, reached = [], 0.0
    for text, start, end in generated.words:
        if text.strip():
            start = max(start, reached)
            reached = max(start, end)
            start, end = window.on_clock(start, reached)
            words.append(Word(text, round(start, 3), round(end, 3)))
    return words


def _missed(window: Window, generated: Generated) -> Iterator[Notice]:
    ends = [0.0, *(end for _, _, end in generated.words)]
    starts = [*(start for _, start, _ in generated.words), window.seconds]
    for gap in zip(ends, starts, strict=True):
        if overlap(window.speech, *gap) >= _MISSED_SECONDS:
            start, end = (round(window.on_clock(edge, edge)[0], 3) for edge in gap)
            message = (
                f"What sounds like speech from {clock(start)} to {clock(end)} has no text; listen to it."
            )
            yield Notice("missed_speech", message, start, end)
