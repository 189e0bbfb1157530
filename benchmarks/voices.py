"""How often remembered people are named, and how often a name is wrong.

It needs the speaker models in the store. What they say of each clip is cached.
"""

import argparse
import os
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, pairwise, zip_longest
from pathlib import Path

import numpy as np

from benchmarks import corpus, report
from benchmarks.audio import SAMPLE_RATE
from benchmarks.cached_analyser import CachedAnalyser
from benchmarks.speaker_mixes import PARTS, Samples
from benchmarks.voice_sets import Clip, changed, clips, whole_calls
from stillvoice import OptionError, Options, Segment, Transcript, Word
from stillvoice.audio.reading import open_audio
from stillvoice.people import naming
from stillvoice.people.enrolment import sample_of
from stillvoice.people.listening import hear
from stillvoice.people.matching import match
from stillvoice.people.store import Record, Sample, Store, new_id
from stillvoice.people.voices import Voice, voices_in
from stillvoice.runs.journal import Journal
from stillvoice.runs.speaker_pass import SpeakerPass
from stillvoice.speakers.analysis import cpu_analyser
from stillvoice.speakers.blocks import BLOCK_CHUNKS, HOP, Block, BlockResult
from stillvoice_models.base.progress import Monitor

PEOPLE = 50
#: How people were heard when they were remembered, and how they are heard now.
CONDITIONS = {
    "As recorded": ("", ""),
    "In another room": ("", "room"),
    "By telephone": ("", "telephone"),
    "By telephone, and remembered so": ("telephone", "telephone"),
    "As recorded, remembered by telephone": ("telephone", ""),
}
HEADER = ["Appearances", "Named", "Suggested", "Named wrongly", "Strangers", "Named", "Suggested"]
_TURN_SECONDS = 4


class Tally(Counter[str]):
    def add(self, person: str, is_known: bool, name: str | None, sure: bool) -> None:
        who = "known" if is_known else "stranger"
        self[who] += 1
        if name and (sure or name == person or not is_known):
            self[f"{who} {'suggested' if not sure else 'named' if name == person else 'wrong'}"] += 1

    def row(self) -> list[str]:
        named = f"{self['known named']} ({self['known named'] / max(1, self['known']):.0%})"
        others = "known suggested", "known wrong", "stranger", "stranger wrong", "stranger suggested"
        return [str(self["known"]), named, *(str(self[key]) for key in others)]


@dataclass(eq=False)
class Trials:
    speech: Path
    part: str
    analyser: CachedAnalyser

    def samples(self, clip: Clip, how: str) -> Samples:
        """The calls came by telephone already."""
        is_kept = not how or clip.kind == "calls"
        return clip.samples if is_kept else changed(clip.samples, clip.name, how, self.speech)

    def sample(self, samples: Samples) -> Sample | None:
        with suppress(OptionError):
            return sample_of(hear([samples], self.analyser, Monitor()), self.analyser, Monitor(), "", "")
        return None

    @cache  # noqa: B019
    def people(self, how: str) -> list[Record]:
        """The part's own. In the held-out part, people of the other make up the number, and never appear."""
        own = sorted(clips(self.speech)[0].values(), key=lambda clip: clip.part != self.part)
        records = []
        for clip in own if self.part == "held-out" else (clip for clip in own if clip.part == self.part):
            if len(records) < PEOPLE and (sample := self.sample(self.samples(clip, how))):
                records.append(Record(new_id(), clip.person, (sample,)))
            elif len(records) < PEOPLE:
                report.progress(f"Refused to remember {clip.name} {how}")
        return records

    @cache  # noqa: B019
    def voice(self, clip: Clip, how: str) -> dict[str, Voice]:
        result = self.analyser.analyse(Block(0, self.samples(clip, how)), lambda: None)
        return voices_in([result], {"Speaker 1": np.array([[0, clip.seconds]])})

    def appearances(self) -> list[Clip]:
        return [clip for clip in clips(self.speech)[1] if clip.part == self.part]

    def alone(self, chosen: Iterable[Clip], then: str, now: str) -> Tally:
        """Each clip of a remembered person is also tried with that person forgotten, as a stranger's."""
        tally, people = Tally(), self.people(then)
        for clip in chosen:
            others = [record for record in people if record.name != clip.person]
            for known in (others, people) if len(others) < len(people) else (others,):
                (found,) = match(self.voice(clip, now), known) or [None]
                tally.add(clip.person, known is people, found and found.name, bool(found and found.sure))
                if found and found.sure and found.name != clip.person:
                    report.progress(f"{clip.name} {now} was named {found.name} {then}")
        return tally

    def conversations(self) -> Iterator[tuple[Samples, Transcript, list[str]]]:
        """Three readers in turns, with who says each segment. No sound of it is remembered."""
        said: dict[str, list[Samples]] = {}
        for clip in (clip for clip in self.appearances() if clip.kind == "readers"):
            turns = np.array_split(clip.samples / clip.samples.std(), -(-clip.seconds // _TURN_SECONDS))
            said.setdefault(clip.person, []).extend(turns)
        readers = np.array(list(said)[: len(said) // 3 * 3])
        for three in (*readers.reshape(-1, 3).tolist(), *readers.reshape(3, -1).T.tolist()):
            own = ([(reader, turn) for turn in said[reader][:6]] for reader in three)
            speakers, turns = zip(*filter(None, chain(*zip_longest(*own))), strict=True)
            edges = np.cumsum([0, *map(len, turns)]) / SAMPLE_RATE
            segments = (_turn(start, end) for start, end in pairwise(edges))
            yield np.concatenate(turns) / 20, Transcript(tuple(segments)), list(speakers)

    def in_conversation(self, how: str) -> Tally:
        """Each of the three is the stranger once."""
        tally, known = Tally(), {record.name for record in self.people("")}
        for samples, transcript, speakers in self.conversations():
            heard = changed(samples, speakers[0], how, self.speech) if how else samples
            for stranger in known.intersection(speakers):
                tally.update(self.as_a_job(heard, transcript, speakers, {stranger}))
        return tally

    def in_calls(self) -> Tally:
        """Whoever is remembered from the call itself is a stranger in it."""
        tally, remembered = Tally(), clips(self.speech)[0]
        for session, samples, turns in whole_calls(self.speech) if self.part == "held-out" else ():
            text = Transcript(tuple(_turn(start, end) for start, end, _ in turns))
            own = {person for person, clip in remembered.items() if clip.session == session}
            tally.update(self.as_a_job(samples, text, [person for _, _, person in turns], own))
        return tally

    def as_a_job(self, samples: Samples, text: Transcript, speakers: list[str], strangers: set[str]) -> Tally:
        """From finding the speakers on. A person counts under the label that most of their turns get."""
        tally, store, options = Tally(), Store(), Options(speakers="auto")
        people = {record.name: record for record in self.people("") if record.name not in strangers}
        held = {record.name: record for record in store.records()}
        for name in held.keys() - people.keys():
            store.erase(held[name])
        for name in people.keys() - held.keys():
            store.put(people[name])
        stage = SpeakerPass(
            self.analyser, open_audio(samples), options, Journal(None, options, ""), Monitor()
        )
        found = stage.find_speakers(text)
        for person in set(speakers):
            own = Counter(s.speaker for s, p in zip(found.segments, speakers, strict=True) if p == person)
            label = own.most_common(1)[0][0]
            likely = (m for m in found.voice_matches if label == (m.name if m.sure else m.speaker))
            name, sure = next(((m.name, m.sure) for m in likely), (None, False))
            tally.add(person, person in people, name, sure)
        return tally

    def refusals(self, how: str) -> list[str]:
        """Of the clips that people are remembered from, and of 8 s of one of them with 5 s of the next."""
        own = [clip for clip in clips(self.speech)[0].values() if clip.part == self.part]
        refused = len({clip.person for clip in own} - {record.name for record in self.people(how)})
        own = [clip for clip in own if clip.kind == "readers"]
        pairs = [replace(a, samples=np.concatenate([_level(a, 8), _level(b, 5)])) for a, b in pairwise(own)]
        mixed = sum(self.sample(self.samples(pair, how)) is None for pair in pairs)
        total = sum(clip.part == self.part for clip in clips(self.speech)[0].values())
        return [how or "as recorded", f"{refused} of {total}", f"{mixed} of {len(pairs)}"]

    def costs(self) -> Iterator[list[str]]:
        """CPU seconds of the naming alone, once the speakers have been found. The store is full by now."""
        samples, transcript, speakers = next(self.conversations())
        names = {person: f"Speaker {n}" for n, person in enumerate(dict.fromkeys(speakers), 1)}
        segments = [replace(s, speaker=names[p]) for s, p in zip(transcript.segments, speakers, strict=True)]
        whole = np.resize(samples, 125 * SAMPLE_RATE)
        result = self.analyser.analyse(Block(0, whole), lambda: None)
        period = len(samples) / SAMPLE_RATE
        for blocks in (1, 30):
            results = [_moved(result, index) for index in range(blocks)]
            starts = [120 * index + period * n for index in range(blocks) for n in range(int(120 // period))]
            spans = {
                name: np.array(
                    [(at + s.start, at + s.end) for at in starts for s in segments if s.speaker == name]
                )
                for name in names.values()
            }
            began = time.process_time()
            naming.named_if_possible(Transcript(tuple(segments)), lambda r=results, s=spans: voices_in(r, s))
            yield [
                f"Three speakers found by voice in {2 * blocks} minutes",
                f"{time.process_time() - began:.2f}",
            ]
        two = Transcript(tuple(segment for segment in segments if segment.speaker != "Speaker 3"))
        audio, began = open_audio(samples), time.process_time()
        uncached = cpu_analyser(self.analyser.models)
        naming.named_if_possible(two, lambda: naming.listen(two, audio, uncached, Monitor()))
        yield [
            "Two speakers not found by voice, with loading the models",
            f"{time.process_time() - began:.2f}",
        ]


def _turn(start: float, end: float) -> Segment:
    return Segment(start, end, " Turn.", (Word(" Turn.", start, end),))


def _level(clip: Clip, seconds: int) -> Samples:
    return clip.samples[: seconds * SAMPLE_RATE] / clip.samples.std() / 20


def _moved(result: BlockResult, index: int) -> BlockResult:
    pieces = result.pieces.copy()
    pieces["chunk"] += index * BLOCK_CHUNKS
    for edge in ("first", "stop"):
        pieces[edge] += index * BLOCK_CHUNKS * HOP
    return replace(result, index=index, pieces=pieces)


def _sets(trials: Trials) -> Iterator[tuple[str, Sequence[Clip], str, str]]:
    every, remembered = trials.appearances(), clips(trials.speech)[0]
    later = [c for c in every if c.person in remembered and c.session != remembered[c.person].session]
    report.progress(f"Other sessions: {Counter((c.kind, c.person, c.session) for c in later)}")
    for title, (then, now) in CONDITIONS.items():
        yield title, [clip for clip in every if now != "room" or clip.kind == "readers"], then, now
    yield "Another chapter, meeting, call or day", later, "", ""
    yield "The same, by telephone", later, "", "telephone"
    yield "Real calls, a side at a time", [clip for clip in every if clip.kind == "calls"], "", ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PARTS, default="held-out")
    corpus.add_speech_argument(parser)
    args = parser.parse_args()
    trials = Trials(args.speech, args.part, CachedAnalyser())
    rows = [[title, *trials.alone(chosen, *hows).row()] for title, chosen, *hows in _sets(trials)]
    with tempfile.TemporaryDirectory() as home:
        os.environ["STILLVOICE_HOME"] = home  # The user's own people must not be touched.
        for title, how in ("Conversations of three", ""), ("Conversations by telephone", "telephone"):
            rows.append([title, *trials.in_conversation(how).row()])
        rows.append(["Real calls, both sides mixed", *trials.in_calls().row()])
        costs = list(trials.costs())
    known = {record.name for record in trials.people("")}
    appearing = known & {clip.person for clip in trials.appearances()}
    report.print_setup()
    print(f"{len(known)} people are remembered, and {len(appearing)} of them appear.\n")
    report.print_table(["Heard", *HEADER], rows)
    report.print_table(["Heard", "One voice refused", "Two refused"], map(trials.refusals, ("", "telephone")))
    report.print_table(["Naming", "CPU seconds"], costs)
    print("Audio: LibriSpeech, AMI, Harper Valley, FLEURS, Common Voice, AISHELL, MLS, NST, MFA's test data.")


if __name__ == "__main__":
    main()
