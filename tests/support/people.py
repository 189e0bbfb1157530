"""Remembered people: made-up voice prints, and the clips' voices."""

import numpy as np

from stillvoice import People
from stillvoice.audio import SAMPLE_RATE
from stillvoice.people.store import Record, Sample, Store, new_id
from tests.support.clips import clip_samples


def vector(*weights):
    """A unit vector that begins with these weights. The rest of its length lies in a direction of its own."""
    made = np.zeros(256)
    made[: len(weights)] = weights
    made[128 + hash(weights) % 128] = np.sqrt(max(0, 1 - made @ made))
    return made / np.linalg.norm(made)


def axis(number):
    return vector(*[0] * number, 1)


def sample(print_, *, narrow=False):
    packed = np.asarray(print_, "<f2").tobytes()
    return Sample(10.0, packed, None if narrow else packed)


def stored(name, print_=None):
    print_ = np.random.default_rng(list(name.encode())).standard_normal(256) if print_ is None else print_
    Store().put(record := Record(new_id(), name, (sample(print_ / np.linalg.norm(print_)),)))
    return record


def speech_of(voice, seconds=10):
    """Of a voice of `conversation`, in sentences that a short one doesn't use."""
    return clip_samples({"A": "numbered", "B": "talk"}[voice])[-round(seconds * SAMPLE_RATE) :]


def remember(**voices):
    with People("cpu") as people:
        for name, voice in voices.items():
            people.add(name, speech_of(voice))


def files_holding(folder, needle):
    paths = (path for path in folder.rglob("*") if path.is_file() and "models" not in path.parts)
    return [path for path in paths if needle in path.read_bytes()]
