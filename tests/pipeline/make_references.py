"""Writes references.npz: what transformers computes for whisper-tiny on the shipped clips.

Needs torch, transformers and soundfile: python tests/pipeline/make_references.py
"""

from pathlib import Path

import numpy as np
import soundfile
import torch
from transformers import WhisperFeatureExtractor, WhisperForConditionalGeneration, WhisperTokenizer

HERE = Path(__file__).parent
SAMPLES = HERE.parents[1] / "pipeline" / "stillvoice" / "audio" / "samples"
CLIPS = ("sample", "check_a", "check_b")
#: One stepped through, one for each padded length, and the longest there can be.
PROMPT_LENGTHS = (9, 40, 100, 224)
FRAME_STRIDE, LOGIT_STRIDE = 37, 101
NAME = "openai/whisper-tiny"


def features(clip, bins=80):
    samples, rate = soundfile.read(SAMPLES / f"{clip}.flac", dtype="float32")
    return WhisperFeatureExtractor(feature_size=bins)(
        samples, sampling_rate=rate, return_tensors="pt"
    ).input_features


def greedy(model, clip, timestamps):
    """Through the generic `generate`, which returns the tokens untouched, with Whisper's own rules."""
    output = model.generate(
        features(clip),
        language="en",
        task="transcribe",
        return_timestamps=timestamps,
        force_unique_generate_call=True,
        return_dict_in_generate=True,
    )
    return output.sequences[0, 3 if timestamps else 4 :].numpy()


@torch.no_grad()
def main():
    model = WhisperForConditionalGeneration.from_pretrained(NAME, dtype=torch.float32).eval()
    tokenizer = WhisperTokenizer.from_pretrained(NAME)
    task = ["<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>"]
    previous, *opening = tokenizer.convert_tokens_to_ids(["<|startofprev|>", *task])
    filler = tokenizer.encode(" The ferry leaves at nine, weather permitting." * 30, add_special_tokens=False)

    def last_logits(clip, ids):
        return model(features(clip), decoder_input_ids=torch.tensor([ids])).logits[0, -1].numpy()

    values = {"suppressed": np.array(model.generation_config.suppress_tokens)}
    for bins in (80, 128):
        values[f"mel_{bins}"] = features("sample", bins)[0, :, ::FRAME_STRIDE].numpy()
    for length in PROMPT_LENGTHS:
        values[f"prompt_{length}"] = prompt = np.array([previous, *filler[: length - 1]])
        values[f"logits_after_{length}"] = last_logits("sample", [*prompt, *opening])[::LOGIT_STRIDE]
    for clip in CLIPS:
        values[f"logits_{clip}"] = last_logits(clip, opening)[::LOGIT_STRIDE]
        values[f"languages_{clip}"] = last_logits(clip, opening[:1])[opening[1] : opening[1] + 99]
        values[f"tokens_{clip}"] = greedy(model, clip, timestamps=False)
        values[f"timed_tokens_{clip}"] = greedy(model, clip, timestamps=True)
    np.savez_compressed(HERE / "references.npz", **values)


if __name__ == "__main__":
    main()
