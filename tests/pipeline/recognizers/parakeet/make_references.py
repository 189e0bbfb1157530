"""Writes references.npz: what transformers computes for the random Parakeet and for the real one.

Needs torch, transformers, librosa and soundfile:
python -m tests.pipeline.recognizers.parakeet.make_references
"""

import tempfile
from pathlib import Path

import numpy as np
import soundfile
import torch
from huggingface_hub import snapshot_download
from transformers import ParakeetFeatureExtractor, ParakeetForTDT

from stillvoice_models.parakeet.listings import LISTINGS
from tests.support.paths import ROOT
from tests.support.random_parakeet import write_parakeet


def features(clip):
    samples, rate = soundfile.read(ROOT / f"pipeline/stillvoice/audio/samples/{clip}.flac", dtype="float32")
    return ParakeetFeatureExtractor(feature_size=128)(samples, sampling_rate=rate, return_tensors="pt")


@torch.no_grad()
def outputs(name, folder, clip):
    model = ParakeetForTDT.from_pretrained(folder, dtype=torch.float32).eval()
    inputs, blank = features(clip), model.config.blank_token_id
    encoded = model.get_audio_features(**inputs, output_attention_mask=True)
    durations = list(range(blank + 1, blank + 1 + len(model.config.durations)))
    result = model.generate(**inputs, decoder_start_token_id=blank, suppress_tokens=durations)
    tokens, frames = result.sequences[0, 1:], result.durations[0].cumsum(0)[:-1]
    return {
        f"{name}_states": encoded.pooler_output[0, : encoded.attention_mask.sum(), :32].numpy(),
        f"{name}_tokens": tokens[tokens != blank].numpy(),
        f"{name}_frames": frames[tokens != blank].numpy(),
    }


def main():
    inputs, pinned = features("check_a"), LISTINGS["parakeet"].pinned
    values = {"features": inputs.input_features[0, : inputs.attention_mask.sum() : 7].numpy()}
    with tempfile.TemporaryDirectory() as scratch:
        values |= outputs("random", write_parakeet(Path(scratch)), "sample")
    names = [file.path for file in pinned]
    real = snapshot_download(pinned[0].repository, revision=pinned[0].revision, allow_patterns=names)
    values |= outputs("real", real, "check_a")
    np.savez_compressed(Path(__file__).with_name("references.npz"), **values)


if __name__ == "__main__":
    main()
