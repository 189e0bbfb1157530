"""Stores transformers' logits for each variant. Needs torch and transformers:

python -m tests.models.make_references
"""

import tempfile
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import snapshot_download
from transformers import WhisperForConditionalGeneration

from tests.models import variants


def logits(folder):
    model = WhisperForConditionalGeneration.from_pretrained(folder, dtype=torch.float32).eval()
    mel = torch.from_numpy(variants.mel(model.config.num_mel_bins))[None]
    with torch.no_grad():
        output = model(input_features=mel, decoder_input_ids=torch.tensor([variants.TOKENS]))
    return output.logits[0].numpy()[:, variants.KEPT]


with tempfile.TemporaryDirectory() as scratch:
    references = {name: logits(variants.write_random(name, Path(scratch, name))) for name in variants.RANDOM}
    for size in variants.CUT:
        source = snapshot_download(f"openai/whisper-{size}", allow_patterns=["*.json", "model.safetensors"])
        references[f"{size}-cut"] = logits(variants.write_cut(Path(source), Path(scratch, size)))
np.savez(variants.REFERENCES, **references)
