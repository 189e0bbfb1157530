"""Finds the speakers of a finished transcript, be it fresh or corrected."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.reading import Audio
from stillvoice.errors import OptionError
from stillvoice.options import Options
from stillvoice.runs.journal import Journal
from stillvoice.speakers.analysis import Analyser
from stillvoice.speakers.blocks import BLOCK_SECONDS, BlockResult, Numbers, cut_blocks
from stillvoice.speakers.diarization import Diarization
from stillvoice.speakers.labels import label, timed_words
from stillvoice.text.timecodes import short_timecode
from stillvoice.transcript import Notice, Transcript
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.progress import Monitor, Progress

#: A word that starts later than this after the recording's end is not of this recording.
_SLACK_SECONDS = 2.0


@dataclass(frozen=True)
class SpeakerPass:
    analyser: Analyser
    audio: Audio
    options: Options
    journal: Journal
    monitor: Monitor

    def find_speakers(self, transcript: Transcript) -> Transcript:
        if not transcript.segments:
            return transcript
        origin, wanted = self.options.start, self.options.speaker_count
        words = np.array([(w.start, w.end) for s in transcript.segments for w in timed_words(s)]) - origin

        # 1. Block by block: who speaks when in each 10 s, and a voice print for each piece of that.
        with self.analyser.working(self.monitor) as about_device:
            results = list(self._analyse(words))
        # 2. The voice prints of the whole recording are grouped into speakers, and then dropped.
        diarization = Diarization(results, words, wanted, self.monitor.check)
        del results
        # 3. Each word gets a speaker, and segments are cut where that changes.
        segments = label(transcript.segments, origin, diarization, self.monitor.check)

        found = len({segment.speaker for segment in segments})
        notices = [
            *transcript.notices,
            *(notice for notice in about_device if notice not in transcript.notices),
        ]
        if all(segment.speaker_is_given for segment in segments):
            message = "Every segment has a speaker that was given, and keeps it; remove them to start afresh."
            notices.append(Notice("speakers", message))
        elif wanted and found < wanted:
            voices = "one voice was" if found == 1 else f"{found} voices were"
            notices.append(Notice("speakers", f"Only {voices} found, not {wanted}."))
        return replace(transcript, segments=tuple(segments), notices=tuple(notices))

    def _analyse(self, words: Numbers) -> Iterator[BlockResult]:
        """Only blocks with words are analysed, and only those that an interrupted run has not."""
        needed = set((np.maximum(words, 0) // BLOCK_SECONDS).astype(int).ravel().tolist())
        saved = self.journal.take_blocks(self.analyser.fingerprint)
        total = float(max(words.max(), 0))
        self.monitor.report(Progress("speakers", 0.0, total, self.analyser.device))
        reached = 0.0
        with closing(self._samples()) as samples:
            for block in cut_blocks(samples):
                reached = block.index * BLOCK_SECONDS + len(block.samples) / SAMPLE_RATE
                if block.index in saved:
                    yield saved[block.index]
                elif block.index in needed:
                    self.journal.append_block(result := self.analyser.analyse(block, self.monitor.check))
                    yield result
                self.monitor.report(Progress("speakers", min(reached, total), total, self.analyser.device))
                if block.index >= max(needed):
                    break
        if (last := float(words[:, 0].max())) > reached + _SLACK_SECONDS:
            raise OptionError(
                f"The transcript runs to {short_timecode(last)} and the recording only to "
                f"{short_timecode(reached)}; give the recording that it was made from."
            )

    def _samples(self) -> Generator[Floats]:
        with closing(self.audio.blocks()) as blocks:
            for samples in blocks:
                self.monitor.check()
                yield samples
