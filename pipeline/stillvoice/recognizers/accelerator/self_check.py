"""Known clips through freshly compiled graphs, since an NPU can give wrong text with no error."""

import json
import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import numpy as np

from stillvoice.audio import SAMPLE, SAMPLE_RATE
from stillvoice.audio.reading import open_audio
from stillvoice.options import Options
from stillvoice.recognizers.recognizer import JobSpec, ModelRecognizer
from stillvoice.speech.window import Window
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor
from stillvoice_models.runtime.inference import DeviceFault
from stillvoice_models.runtime.profiles import REFERENCE_CPU

#: Allows for a spelling, not for a missing word.
LEAST_LIKENESS = 0.95
#: In mean log-probability a token, between two runs of one clip.
_REPEAT_TOLERANCE = 0.005
#: The same between the device and the CPU.
_CPU_TOLERANCE = 0.25
_SURE_OF_LANGUAGE = 0.8
_SURE_LOGPROB = -0.5
#: The CPU, with the same graphs as an accelerator.
_PLAIN_CPU = replace(REFERENCE_CPU, rows=1, compiles_quickly=False)


@dataclass(frozen=True)
class _Hearing:
    text: str
    logprob: float
    language: str
    language_probability: float

    def is_right(self, known: str) -> bool:
        return self.language == "en" and likeness(self.text, known) >= LEAST_LIKENESS


def known_text(clip: str) -> str:
    return str(json.loads(SAMPLE.with_name("samples.json").read_bytes())[clip])


def known_samples(clip: str) -> Floats:
    return np.concatenate(list(open_audio(SAMPLE.with_stem(clip)).blocks()))


def likeness(text: str, known: str) -> float:
    """From 0 to 1, by letters alone."""
    first, second = (re.sub(r"\W", "", each.lower()) for each in (text, known))
    return SequenceMatcher(None, first, second, autojunk=False).ratio()


def require_right_text(recognizer: ModelRecognizer, options: Options, monitor: Monitor) -> None:
    """Hear A, B and A again. Raises DeviceFault."""

    def hear(listener: ModelRecognizer, window: Window, language: str | None = options.language) -> _Hearing:
        job = JobSpec(replace(options, language=language), window.seconds)
        (result,) = listener.recognize(job, iter([window]), monitor)
        logprob = min((segment.avg_logprob for segment in result.segments), default=0.0)
        heard = result.languages[0]
        return _Hearing(result.text, logprob, heard.language, heard.probability)

    windows = {clip: _window(clip) for clip in ("check_a", "check_b")}
    first, second, again = (hear(recognizer, windows[clip]) for clip in ("check_a", "check_b", "check_a"))
    if first.text != again.text or abs(first.logprob - again.logprob) > _REPEAT_TOLERANCE:
        raise DeviceFault(phrase("The self-check heard the same clip in two ways."))

    cpu = None
    for (clip, window), hearing in zip(windows.items(), (first, second), strict=True):
        if hearing.is_right(known := known_text(clip)):
            continue
        # A model tuned for another language may get these clips wrong on any device.
        cpu = cpu or recognizer.on(_PLAIN_CPU)
        if _may_differ(hearing, on_cpu := hear(cpu, window), known):
            ours, theirs = hearing, on_cpu
            if recognizer.model.abilities.aligns:
                # Rounding can change unsure text, so compare how likely each device finds the known words.
                scripted = replace(window, script=tuple(f" {word}" for word in known.split()))
                ours, theirs = (hear(listener, scripted, "en") for listener in (recognizer, cpu))
            if abs(ours.logprob - theirs.logprob) <= _CPU_TOLERANCE:
                continue
        raise DeviceFault(phrase("The self-check gave the wrong text for a known clip."))


def _may_differ(hearing: _Hearing, on_cpu: _Hearing, known: str) -> bool:
    """Whether rounding could explain the device's result: the CPU finds the clip hard too."""
    if on_cpu.language_probability >= _SURE_OF_LANGUAGE and hearing.language != on_cpu.language:
        return False
    return not (on_cpu.is_right(known) and on_cpu.logprob >= _SURE_LOGPROB)


def _window(clip: str) -> Window:
    samples = known_samples(clip)
    return Window(samples, ((0.0, 0.0),), ((0.0, len(samples) / SAMPLE_RATE),))
