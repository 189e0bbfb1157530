"""Checkpoints in the shapes of the larger models, and the input on which their logits are compared."""

from pathlib import Path

import numpy as np

from stillvoice_models.whisper.architecture import Architecture
from stillvoice_models.whisper.family import FAMILY
from stillvoice_models.whisper.model import Dimensions
from tests.support.random_checkpoints import random_tensors, resized, write_folder

REFERENCES = Path(__file__).with_name("data") / "variant-logits.npz"
TOKENS = [50258, 50259, 50359, 50363, 440, 51863]
#: Every 199th logit, counted from the last so that the end of each vocabulary is covered.
KEPT = slice(None, None, -199)

_RANDOM = Architecture(Dimensions(80, 32, 51865, 3, 4, 3, 2), 96, 64)
RANDOM = {
    "v3": (resized(_RANDOM, mel_bins=128, vocabulary=51866), {}),
    "turbo-f16": (resized(_RANDOM, mel_bins=128, vocabulary=51866, decoder_layers=1), {"kind": "F16"}),
    "english-sharded": (resized(_RANDOM, vocabulary=51864), {"shards": 3}),
    "bf16": (_RANDOM, {"kind": "BF16"}),
}
#: Real weights with all but two decoder layers cut off, as in the distilled models.
CUT = ("tiny", "small")


def write_random(name, folder):
    architecture, form = RANDOM[name]
    return write_folder(folder, architecture, random_tensors(architecture), **form)


def write_cut(source, folder):
    checkpoint = FAMILY.read_checkpoint(source)
    architecture = resized(checkpoint.architecture, decoder_layers=2)
    tensors = {name: checkpoint.read(name) for name in architecture.shapes()}
    heads, tokenizer = checkpoint.alignment_heads, checkpoint.tokenizer
    return write_folder(folder, architecture, tensors, kind="F16", heads=heads, tokenizer=tokenizer)


def mel(bins):
    return np.random.RandomState(1).uniform(-1, 1, (bins, 3000)).astype(np.float32)
