"""Remembering a voice, and the reasons not to."""

from dataclasses import replace

import numpy as np

from stillvoice.errors import OptionError
from stillvoice.people import matching
from stillvoice.people.listening import Heard, hear
from stillvoice.people.store import LEAST_SECONDS, MAX_SAMPLES, Record, Sample, Store, new_id
from stillvoice.people.telephone import by_telephone
from stillvoice.people.voices import Voice
from stillvoice.speakers.analysis import Analyser
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.base.progress import Monitor

_MOST_OVERLAP = 0.2
#: Samples that are more alike are of one recording, which counts once.
_SAME_RECORDING = 0.98


def sample_of(
    heard: Heard, analyser: Analyser, monitor: Monitor, several: str, too_short: str, *, strays: float = 0.0
) -> Sample:
    """`several` is the refusal of more than one voice, and `too_short` begins that of too little speech.

    Others may say the share `strays`, which is left out.
    """
    if heard.overlapped > _MOST_OVERLAP or (heard.voice and not heard.voice.is_one(strays)):
        raise OptionError(several)
    voice = heard.voice and heard.voice.main
    if not voice or voice.seconds < LEAST_SECONDS:
        found = (
            phrase("It holds only {seconds} seconds of speech.", seconds=int(voice.seconds * 10) / 10)
            if voice
            else phrase("It holds no speech.")
        )
        remedy = phrase(
            "Use a recording in which the person speaks for {seconds} seconds or more.",
            seconds=round(2 * LEAST_SECONDS),
        )
        raise OptionError(sentences(too_short, found, remedy))
    if voice.narrow:
        return Sample(round(voice.seconds, 1), _packed(voice))
    # A telephone changes a voice print much, so calls are compared with a print that it has changed too.
    called = hear([by_telephone(heard.samples)], analyser, monitor).voice
    return Sample(round(voice.seconds, 1), _packed(called.main if called else voice), _packed(voice))


def remember(store: Store, name: str, sample: Sample) -> Record:
    """A further sample of a person improves their voice, unless it seems to be somebody else's."""
    with store.locked():
        record = store.find(name) or Record(new_id(), name, ())
        if record.samples and not matching.may_be(sample, record):
            raise OptionError(
                phrase(
                    "That voice is unlike the one remembered as “{name}”; "
                    "give another person another name, or forget the old voice first.",
                    name=record.name,
                )
            )
        vector = matching.unpacked(sample.narrow)
        kept = [old for old in record.samples if matching.unpacked(old.narrow) @ vector < _SAME_RECORDING]
        # The first stays, so that the voice can't drift away from it.
        kept = kept[:1] + kept[1:][2 - MAX_SAMPLES :]
        store.put(record := replace(record, samples=(*kept, sample)))
    return record


def _packed(voice: Voice) -> bytes:
    return np.asarray(voice.vector, "<f2").tobytes()
