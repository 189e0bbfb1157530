"""Live captions with no threads: as on a machine that always keeps up, or one that never does."""

from stillvoice import Options
from stillvoice.live.analyser import CHUNK, Analyser
from stillvoice.live.caption_reader import CaptionReader
from stillvoice.live.captioner import Captioner
from stillvoice_models.base.progress import Monitor


class Only:
    """In place of `Recognizers`, so that a recognizer's graphs are compiled once for many tests."""

    def __init__(self, recognizer):
        self._recognizer = recognizer

    def for_job(self, *_):
        return self._recognizer

    def can_choose(self, *_):
        return False

    def close_unneeded(self):
        pass

    close = close_unneeded


class Run:
    """`models` is a recognizer, or `Recognizers`. By its `clock`, a pass takes no time."""

    def __init__(self, models, samples, *, behind=False, clock=lambda: 0.0, **options):
        recognizers = models if hasattr(models, "for_job") else Only(models)
        self.reader = CaptionReader(recognizers, Options(**options), Monitor(), clock)
        captioner, analyser = Captioner(self.reader), Analyser()
        chunks = (analyser.analyse(samples[at : at + CHUNK]) for at in range(0, len(samples), CHUNK))
        self.words, self.delays, self.guesses = [], [], []
        for step in captioner.steps(chunks, lambda: captioner.heard + (0.5 if behind else 0.0)):
            self.words += step.confirmed
            if not step.last:
                self.delays += [step.heard - word.end for word in step.confirmed]
                self.guesses.append(step.provisional)
        self.text = "".join(word.word for word in self.words)
