"""Known clips through the speaker models' freshly compiled graphs, against what the CPU makes of them."""

from dataclasses import dataclass

import numpy as np

from stillvoice.recognizers.accelerator.self_check import known_samples
from stillvoice.speakers.filter_bank import HOP, WIDTH, log_energies
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.phrases import phrase
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.inference import Check, DeviceFault
from stillvoice_models.runtime.profiles import REFERENCE_CPU
from stillvoice_models.speakers.model import CHUNK_SAMPLES, TRUNK_FRAMES, SpeakerModels
from stillvoice_models.speakers.network import SpeakerNetwork

#: Between two runs of one clip.
_REPEAT_TOLERANCE = 0.0005
#: Between the device and the CPU. The CPU's own int8 results stay within it.
CPU_TOLERANCE = 0.03


@dataclass(frozen=True)
class Voices:
    #: [frames, classes]: the chances of who speaks.
    classes: Floats
    embedding: Floats

    def distance(self, other: "Voices") -> float:
        """The share of the chances that lies elsewhere, or the cosine distance if that is more."""
        moved = np.abs(self.classes - other.classes).sum(axis=1).mean() / 2
        return max(float(moved), 1 - float(self.embedding @ other.embedding))


def require_same_voices(network: SpeakerNetwork, models: SpeakerModels, check: Check) -> None:
    """Hear A, B and A again. Raises DeviceFault."""
    first, second, again = (_hear(network, clip, check) for clip in ("sample", "check_b", "sample"))
    if not first.distance(again) <= _REPEAT_TOLERANCE:
        raise DeviceFault(phrase("The self-check heard the same voice in two ways."))
    cpu = SpeakerNetwork(models, Compiler(REFERENCE_CPU))
    for clip, voices in (("sample", first), ("check_b", second)):
        if not voices.distance(_hear(cpu, clip, check)) <= CPU_TOLERANCE:
            raise DeviceFault(phrase("The self-check heard a known voice otherwise than the CPU."))


def _hear(network: SpeakerNetwork, clip: str, check: Check) -> Voices:
    check()
    samples = np.resize(known_samples(clip), TRUNK_FRAMES * HOP + WIDTH)
    energies = log_energies(samples, np.arange(TRUNK_FRAMES))
    features = network.features(energies - energies.mean(axis=0))
    (embedding,) = network.embeddings(features.mean(axis=0)[None], features.std(axis=0)[None])
    return Voices(network.classes(samples[:CHUNK_SAMPLES]), embedding)
