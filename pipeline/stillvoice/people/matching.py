"""Deciding who a voice is. A wrong name is far worse than none, so every doubt makes it a suggestion.

The figures were tuned with `python -m benchmarks.voices --part tuning`, but those for a hidden person with
the held-out part, which has the two cases.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stillvoice.people.store import Packed, Record, Sample
from stillvoice.people.voices import Voice, unit
from stillvoice.speakers.blocks import reliability
from stillvoice.transcript import VoiceMatch
from stillvoice.transcript.speaker_names import name_key
from stillvoice_models.base.arrays import Floats


class _Bar(NamedTuple):
    #: The least likeness for a name.
    least: float
    #: That of two different people, until there are enough people to measure it on.
    usual: float


#: By whether the voice came by telephone, and whether the remembered one did. It makes all voices more alike.
_BARS = {
    (False, False): _Bar(0.63, 0.08),
    (False, True): _Bar(0.55, 0.05),
    (True, False): _Bar(0.62, 0.20),
    (True, True): _Bar(0.68, 0.26),
}
#: How many people a `usual` counts for.
_PRIOR_PEOPLE = 5
#: A name also needs a likeness this far above the voice's usual one.
_ABOVE_USUAL = 0.49
#: The weight of a sample's full print beside its imitated telephone, which is never quite the real one.
_WIDE_IN_NARROW = 0.5
#: Shorter speech gets no more allowance for its noise than this many seconds do.
_SHORTEST_ALLOWED_FOR = 3.0
#: The lead that a name needs over the next person, and over the next speaker.
_LEAD = 0.08
#: A match that falls short by less than this is a suggestion.
_LIKELY = 0.12
#: In seconds of speech: for a suggestion, and for a name.
_LEAST_HEARD, _LEAST_NAMED = 1.0, 1.5
#: A part of a speaker is another person if it is this long, this share, and this much less like the person.
_HIDDEN_SECONDS, _HIDDEN_SHARE, _HIDDEN_GAP = 2.0, 0.1, 0.3
#: A sample with a lower cosine is taken for another person's.
_UNLIKE, _UNLIKE_BY_TELEPHONE = 0.35, 0.42
#: Beyond this many seconds, a sample tells more of its room than of its speaker.
_FULL_SAMPLE = 30.0


@dataclass(frozen=True)
class _Likeliest:
    speaker: str
    person: Record
    #: How far the likeness is above what a name needs.
    surplus: float
    #: Over the next person.
    lead: float


def match(
    voices: dict[str, Voice], people: Sequence[Record], taken: Collection[str] = ()
) -> list[VoiceMatch]:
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
            sure = sure and voice.is_one() and not _hides_another(voice, own.person)
            matches.append(VoiceMatch(own.speaker, own.person.name, sure, own.person.id))
    return matches


def may_be(sample: Sample, person: Record) -> bool:
    narrow = sample.wide is None or _by_telephone(person, narrow=False)
    cosine = _print_of(person, narrow) @ _vector(sample, narrow)
    return bool(cosine >= (_UNLIKE_BY_TELEPHONE if narrow else _UNLIKE))


def unpacked(packed: Packed) -> Floats:
    return np.frombuffer(packed, "<f2").astype(np.float32)


def _likeliest(speaker: str, voice: Voice, people: Sequence[Record], prints: Floats) -> _Likeliest:
    likeness = _likeness(voice, prints)
    best = int(likeness.argmax())
    called = np.array([_by_telephone(person, voice.narrow) for person in people])
    others, bar = np.delete(likeness, best), _BARS[voice.narrow, bool(called[best])]
    # Only those who were heard in the same way tell what is usual.
    peers = others[np.delete(called, best) == called[best]]
    usual = (peers.sum() + bar.usual * _PRIOR_PEOPLE) / (len(peers) + _PRIOR_PEOPLE)
    surplus = likeness[best] - max(bar.least, usual + _ABOVE_USUAL)
    return _Likeliest(speaker, people[best], float(surplus), float(likeness[best] - others.max(initial=-1)))


def _likeness(voice: Voice, prints: Floats) -> Floats:
    """The cosine that it would have with each, if it had spoken for long."""
    allowance = reliability(np.array(max(voice.seconds, _SHORTEST_ALLOWED_FOR)))
    return np.asarray(np.einsum("pw,w->p", prints, voice.vector) / allowance, np.float32)


def _hides_another(voice: Voice, person: Record) -> bool:
    """Somebody who says little may have been taken for this speaker, and would get the name too."""
    known = _print_of(person, voice.narrow)[None]
    parts = [p for p in voice.parts(2) if p.seconds >= max(_HIDDEN_SECONDS, _HIDDEN_SHARE * voice.seconds)]
    return len(parts) == 2 and abs(_likeness(parts[0], known) - _likeness(parts[1], known))[0] >= _HIDDEN_GAP


def _by_telephone(person: Record, narrow: bool) -> bool:
    """Whether a real call is in their print at that bandwidth."""
    return (any if narrow else all)(sample.wide is None for sample in person.samples)


def _print_of(person: Record, narrow: bool) -> Floats:
    """The mean of their samples at that bandwidth, or else at the other."""
    samples = [sample for sample in person.samples if narrow or sample.wide] or person.samples
    return unit(np.sum([_vector(s, narrow) * min(s.seconds, _FULL_SAMPLE) for s in samples], axis=0))


def _vector(sample: Sample, narrow: bool) -> Floats:
    if not sample.wide:
        return unpacked(sample.narrow)
    wide = unpacked(sample.wide)
    return unit(unpacked(sample.narrow) + _WIDE_IN_NARROW * wide) if narrow else wide
