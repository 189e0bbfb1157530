"""Live captions with no threads: as on a machine that always keeps up, or one that never does."""

from stillvoice import Options
from stillvoice.live.analyser import CHUNK, Analyser
from stillvoice.live.captioner import Captioner
from stillvoice.live.whisper.reader import Reader


class Run:
    def __init__(self, recognizer, samples, *, behind=False, **options):
        self.reader = Reader(recognizer, Options(**options))
        bins = recognizer.model.dimensions.mel_bins
        captioner, analyser = Captioner(self.reader, bins), Analyser(bins)
        self.words, self.delays, self.guesses = [], [], []
        for start in range(0, len(samples), CHUNK):
            captioner.hear(analyser.analyse(samples[start : start + CHUNK]))
            if captioner.urgent if behind else captioner.due:
                self.words += (confirmed := captioner.read())
                self.delays += [captioner.heard - word.end for word in confirmed]
                self.guesses.append(captioner.provisional)
        self.words += captioner.read(last=True)
        self.text = "".join(word.word for word in self.words)
