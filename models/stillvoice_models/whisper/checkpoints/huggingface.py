"""Reads a folder saved by transformers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from stillvoice_models.base.errors import Unusable
from stillvoice_models.base.phrases import phrase
from stillvoice_models.checkpoints import files, folders
from stillvoice_models.checkpoints.tensors import LazyTensor
from stillvoice_models.family.refusals import other_family
from stillvoice_models.whisper.architecture import TOKEN_EMBEDDING, Architecture
from stillvoice_models.whisper.checkpoints import tokenizer
from stillvoice_models.whisper.checkpoints.checkpoint import OUTPUT_PROJECTION, WhisperCheckpoint
from stillvoice_models.whisper.model import Dimensions


def read_folder(folder: Path) -> WhisperCheckpoint:
    return checkpoint(folder, read_architecture(folder), folders.read_tensors(folder))


def checkpoint(
    folder: Path, architecture: Architecture, tensors: Mapping[str, LazyTensor]
) -> WhisperCheckpoint:
    """Join tensors under transformers' names to the tokenizer and alignment heads in `folder`."""
    generation = folder / "generation_config.json"
    heads = files.read_object(generation).get("alignment_heads") if generation.is_file() else None
    return WhisperCheckpoint(architecture, plain_names(tensors), tokenizer.read_from(folder), heads)


def plain_names(tensors: Mapping[str, LazyTensor]) -> dict[str, LazyTensor]:
    named = {name.removeprefix("model."): tensor for name, tensor in tensors.items()}
    # The two are one matrix, and a saver may keep either name.
    if TOKEN_EMBEDDING not in named and OUTPUT_PROJECTION in named:
        named[TOKEN_EMBEDDING] = named.pop(OUTPUT_PROJECTION)
    return named


def read_architecture(folder: Path) -> Architecture:
    return architecture_of(files.read_object(folder / "config.json"))


def architecture_of(config: Mapping[str, Any]) -> Architecture:
    if "model_type" not in config and "lang_ids" in config:
        raise Unusable(
            phrase("The model is in faster-whisper's format (CTranslate2), which is not supported.")
        )
    if config.get("model_type") != "whisper":
        raise other_family("Whisper")
    if config.get("activation_function", "gelu") != "gelu":
        raise files.malformed("it uses an activation other than Whisper's GELU")
    # transformers may leave out what equals its defaults, which are tiny's sizes.
    dimensions = Dimensions(
        mel_bins=config.get("num_mel_bins", 80),
        width=config.get("d_model", 384),
        vocabulary=config.get("vocab_size", 51865),
        encoder_layers=config.get("encoder_layers", 4),
        encoder_heads=config.get("encoder_attention_heads", 6),
        decoder_layers=config.get("decoder_layers", 4),
        decoder_heads=config.get("decoder_attention_heads", 6),
        audio_positions=config.get("max_source_positions", 1500),
        text_positions=config.get("max_target_positions", 448),
    )
    return Architecture(dimensions, config.get("encoder_ffn_dim", 1536), config.get("decoder_ffn_dim", 1536))
