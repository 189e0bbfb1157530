"""Finds the speakers of a finished transcript, be it fresh or corrected."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.reading import Audio
from stillvoice.options import Options
from stillvoice.people.naming import named_if_possible
from stillvoice.people.voices import voices_in
from stillvoice.runs.journal import Journal
from stillvoice.runs.survey import checked_blocks
from stillvoice.speakers.analysis import Analyser
from stillvoice.speakers.blocks import BLOCK_SECONDS, BlockResult, Numbers, cut_blocks
from stillvoice.speakers.diarization import Diarization
from stillvoice.speakers.labels import label, require_recording_of, timed_words
from stillvoice.transcript import Notice, Segment, Transcript
from stillvoice_models.base.phrases import counted, phrase
from stillvoice_models.base.progress import Monitor, Progress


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
        feeds = self._feeds(transcript)
        spans = {
            feed: _spans(s for s in transcript.segments if s.feed == feed or len(feeds) == 1) - origin
            for feed in feeds
        }
        # Feeds are laid end to end, so that voices are compared across them and never overlap.
        stride = int(max(own.max() for own in spans.values()) // BLOCK_SECONDS) + 2
        delays = {feed: place * stride * BLOCK_SECONDS for place, feed in enumerate(feeds)}
        words = np.concatenate([own + delays[feed] for feed, own in spans.items()])

        # 1. Block by block: who speaks when in each 10 s, and a voice print for each piece of that.
        with self.analyser.working(self.monitor) as about_device:
            results = list(self._analyse(feeds, spans, stride))
        # 2. The voice prints of the whole recording are grouped into speakers.
        diarization = Diarization(results, words, wanted, self.monitor.check)
        # 3. Each word gets a speaker, and segments are cut where that changes.
        apart = delays if len(feeds) > 1 else None
        segments = label(transcript.segments, origin, diarization, self.monitor.check, apart)

        found = len({segment.speaker for segment in segments})
        notices = [
            *transcript.notices,
            *(notice for notice in about_device if notice not in transcript.notices),
        ]
        if all(segment.speaker_is_given for segment in segments):
            message = phrase(
                "Every segment has a speaker that was given, and keeps it; remove them to start afresh."
            )
            notices.append(Notice("speakers", message))
        elif wanted and found < wanted:
            message = counted(
                "Only one voice was found, not {wanted}.",
                "Only {count} voices were found, not {wanted}.",
                found,
                wanted=wanted,
            )
            notices.append(Notice("speakers", message))
        labelled = replace(transcript, segments=tuple(segments), notices=tuple(notices), voice_matches=())
        if not self.options.known_voices:
            return labelled
        # 4. Those who are remembered get their names. No voice print is kept.
        shifts = {feed: delay - origin for feed, delay in {None: 0.0, **delays}.items()}
        return named_if_possible(labelled, lambda: voices_in(results, _spans_by_speaker(segments, shifts)))

    def _feeds(self, transcript: Transcript) -> dict[int | None, Audio]:
        """The sound that its segments were heard in. The recording may be a mono copy, without feeds."""
        kind = transcript.heard_apart
        chosen = self.options.track if kind == "tracks" else self.options.channel
        if not kind or chosen or len(each := self.audio.feeds(kind)) < 2:
            return {None: self.audio}
        used = dict.fromkeys(segment.feed for segment in transcript.segments)
        return {feed: each.get(feed or 0, self.audio) for feed in used}

    def _analyse(
        self, feeds: dict[int | None, Audio], spans: dict[int | None, Numbers], stride: int
    ) -> Iterator[BlockResult]:
        """Only blocks with words are analysed, and only those that an interrupted run has not."""
        fingerprint = self.analyser.fingerprint + ("" if list(feeds) == [None] else f" {[*feeds]} {stride}")
        saved = self.journal.take_blocks(fingerprint)
        total = float(max(0, *(words.max() for words in spans.values())))
        self.monitor.report(Progress("speakers", 0.0, total, self.analyser.device))
        for place, (feed, audio) in enumerate(feeds.items()):
            needed = set((np.maximum(spans[feed], 0) // BLOCK_SECONDS).astype(int).ravel().tolist())
            reached = 0.0
            with closing(checked_blocks(audio, self.monitor)) as samples:
                for block in cut_blocks(samples):
                    reached = block.index * BLOCK_SECONDS + len(block.samples) / SAMPLE_RATE
                    if (index := place * stride + block.index) in saved:
                        yield saved[index]
                    elif block.index in needed:
                        result = self.analyser.analyse(replace(block, index=index), self.monitor.check)
                        self.journal.append_block(replace(result, fingerprint=fingerprint))
                        yield result
                    is_last = block.index >= max(needed)
                    done = (place * total + (total if is_last else min(reached, total))) / len(feeds)
                    self.monitor.report(Progress("speakers", min(done, total), total, self.analyser.device))
                    if is_last:
                        break
            require_recording_of(float(spans[feed][:, 0].max()), reached)


def _spans(segments: Iterable[Segment]) -> Numbers:
    return np.array([(word.start, word.end) for segment in segments for word in timed_words(segment)])


def _spans_by_speaker(segments: Iterable[Segment], shifts: dict[int | None, float]) -> dict[str, Numbers]:
    spans: defaultdict[str, list[Numbers]] = defaultdict(list)
    for segment in segments:
        spans[segment.speaker or ""].append(_spans([segment]) + shifts.get(segment.feed, shifts[None]))
    return {speaker: np.concatenate(own) for speaker, own in spans.items()}
