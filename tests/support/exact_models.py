"""Models with a checkpoint's own float32 weights, for comparing with other implementations."""

from dataclasses import replace

from stillvoice_models.store import hub_cache, names
from stillvoice_models.store.opening import open_model
from stillvoice_models.whisper.family import FAMILY


class ExactWeights:
    def __init__(self, checkpoint):
        self._tensors = {name: checkpoint.read(name) for name in checkpoint.architecture.shapes()}

    def tensor(self, name):
        return self._tensors[name]

    def scale(self, name):
        return None

    def release(self):
        """Nothing is mapped."""


def open_exact(name_or_path):
    """A catalogue model's checkpoint must be in the Hugging Face cache."""
    model, reference = open_model(name_or_path), names.resolve(name_or_path)
    checkpoint = FAMILY.read_checkpoint(reference.path or hub_cache.find_model(reference.repository))
    return replace(model, weights=ExactWeights(checkpoint), fingerprint=f"exact-{model.fingerprint}")
