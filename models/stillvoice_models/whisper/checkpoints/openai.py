"""Reads a lone checkpoint file such as OpenAI's `small.pt`, under OpenAI's or transformers' names."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from stillvoice_models.checkpoints import safetensors, torch_file
from stillvoice_models.checkpoints.tensors import LazyTensor
from stillvoice_models.family.refusals import other_family
from stillvoice_models.whisper.architecture import TOKEN_EMBEDDING, Architecture
from stillvoice_models.whisper.checkpoints import huggingface
from stillvoice_models.whisper.checkpoints.checkpoint import WhisperCheckpoint
from stillvoice_models.whisper.model import Dimensions

_RENAMES = {
    "blocks": "layers",
    "attn": "self_attn",
    "attn_ln": "self_attn_layer_norm",
    "cross_attn": "encoder_attn",
    "cross_attn_ln": "encoder_attn_layer_norm",
    "query": "q_proj",
    "key": "k_proj",
    "value": "v_proj",
    "out": "out_proj",
    "mlp_ln": "final_layer_norm",
    "ln": "layer_norm",
    "ln_post": "layer_norm",
    "token_embedding": "embed_tokens",
    "positional_embedding": "embed_positions.weight",
}
# The same in every published size, and the one number that the tensors' shapes don't give.
_HEAD_WIDTH = 64


def read_file(path: Path) -> WhisperCheckpoint:
    saved = safetensors.read_tensors(path) if path.suffix.lower() == ".safetensors" else torch_file.load(path)
    stored = torch_file.tensors_in(saved)
    tensors = huggingface.plain_names({_rename(name): tensor for name, tensor in stored.items()})
    dims = saved.get("dims")
    return WhisperCheckpoint(_architecture(tensors, dims if isinstance(dims, dict) else {}), tensors)


def _rename(name: str) -> str:
    name = name.replace(".mlp.0.", ".fc1.").replace(".mlp.2.", ".fc2.")
    return ".".join(_RENAMES.get(part, part) for part in name.split("."))


def _architecture(tensors: Mapping[str, LazyTensor], dims: Mapping[str, Any]) -> Architecture:
    def layers(stack: str) -> int:
        return sum(bool(re.fullmatch(rf"{stack}\.layers\.\d+\.fc1\.weight", name)) for name in tensors)

    try:
        width, mel_bins, _ = tensors["encoder.conv1.weight"].shape
        vocabulary = tensors[TOKEN_EMBEDDING].shape[0]
        text_positions = tensors["decoder.embed_positions.weight"].shape[0]
        ffn = [tensors[f"{stack}.layers.0.fc1.weight"].shape[0] for stack in ("encoder", "decoder")]
    except (LookupError, ValueError):
        raise other_family("Whisper") from None
    dimensions = Dimensions(
        mel_bins=mel_bins,
        width=width,
        vocabulary=vocabulary,
        encoder_layers=layers("encoder"),
        encoder_heads=dims.get("n_audio_head", width // _HEAD_WIDTH),
        decoder_layers=layers("decoder"),
        decoder_heads=dims.get("n_text_head", width // _HEAD_WIDTH),
        text_positions=text_positions,
    )
    return Architecture(dimensions, *ffn)
