"""Deciding who a voice is. A wrong name is far worse than none, so every doubt makes it a suggestion.

The figures were tuned with `python -m benchmarks.voices --part tuning`.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from stillvoice.people.store import Packed, Record, Sample
from stillvoice.people.voices import Voice, unit
from stillvoice.transcript import VoiceMatch
from stillvoice.transcript.speaker_names import name_key
from stillvoice_models.base.arrays import Floats

#: The least cosine for a name, and the same where only the remembered voice came by telephone.
_SURE, _SURE_ACROSS = 0.62, 0.55
#: It must also be this far above the voice's usual cosine with other people.
_ABOVE_USUAL = 0.48
#: That usual cosine, until there are people to measure it on. A telephone makes all voices more alike.
_USUAL, _USUAL_BY_TELEPHONE = 0.08, 0.24
#: How many people those two count for.
_PRIOR_PEOPLE = 5
#: The lead that a name needs over the next person, and over the next speaker.
_LEAD = 0.08
#: A match that falls short by less than this is a suggestion.
_LIKELY = 0.12
#: In seconds of speech: for a suggestion, and for a name.
_LEAST_HEARD, _LEAST_NAMED = 1.0, 2.0
#: A sample with a lower cosine is taken for another person's.
_UNLIKE, _UNLIKE_BY_TELEPHONE = 0.35, 0.42
#: Beyond this many seconds, a sample tells more of its room than of its speaker.
_FULL_SAMPLE = 30.0


@dataclass(frozen=True)
class _Likeliest:
    speaker: str
    person: Record
    #: How far the cosine is above what a name needs.
    surplus: float
    #: Over the next person.
    lead: float


def match(voices: dict[str, Voice], people: Sequence[Record], taken: Collection[str] = ()) -> list[VoiceMatch]:
    """No person is matched twice, nor one whose name is `taken`. A speaker never gets a second choice."""
    heard = {speaker: voice for speaker, voice in voices.items() if voice.seconds >= _LEAST_HEARD}
    if not (heard and people):
        return []
    prints = {
        narrow: np.array([_print_of(person, narrow) for person in people])
        for narrow in {voice.narrow for voice in heard.values()}
    }
    likeliest = [_likeliest(speaker, voice, people, prints[voice.narrow]) for speaker, voice in heard.items()]
    keys, matches = set(map(name_key, taken)), []
    for own in likeliest:
        first, *rivals = sorted((o for o in likeliest if o.person is own.person), key=lambda o: -o.surplus)
        if first is own and own.surplus > -_LIKELY and name_key(own.person.name) not in keys:
            voice, lead = heard[own.speaker], min([own.lead, *(own.surplus - o.surplus for o in rivals)])
            sure = own.surplus >= 0 and lead >= _LEAD and voice.seconds >= _LEAST_NAMED
            matches.append(VoiceMatch(own.speaker, own.person.name, sure and voice.is_one(), own.person.id))
    return matches


def may_be(sample: Sample, person: Record) -> bool:
    narrow = sample.wide is None or not _has_wide(person)
    cosine = _print_of(person, narrow) @ unpacked(sample.narrow if narrow else sample.wide or b"")
    return bool(cosine >= (_UNLIKE_BY_TELEPHONE if narrow else _UNLIKE))


def unpacked(packed: Packed) -> Floats:
    return np.frombuffer(packed, "<f2").astype(np.float32)


def _likeliest(speaker: str, voice: Voice, people: Sequence[Record], prints: Floats) -> _Likeliest:
    cosines = np.einsum("pw,w->p", prints, voice.vector)
    best = int(cosines.argmax())
    others = np.delete(cosines, best)
    prior = _USUAL_BY_TELEPHONE if voice.narrow else _USUAL
    usual = (others.sum() + prior * _PRIOR_PEOPLE) / (len(others) + _PRIOR_PEOPLE)
    least = _SURE if voice.narrow or _has_wide(people[best]) else _SURE_ACROSS
    surplus = cosines[best] - max(least, usual + _ABOVE_USUAL)
    return _Likeliest(speaker, people[best], float(surplus), float(cosines[best] - others.max(initial=-1)))


def _has_wide(person: Record) -> bool:
    return any(sample.wide for sample in person.samples)


def _print_of(person: Record, narrow: bool) -> Floats:
    """The mean of their samples at that bandwidth, or else at the other."""
    wide = not narrow and _has_wide(person)
    own = [(sample.wide if wide else sample.narrow, sample.seconds) for sample in person.samples]
    return unit(np.sum([unpacked(p) * min(seconds, _FULL_SAMPLE) for p, seconds in own if p], axis=0))
