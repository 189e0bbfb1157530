"""Reads the config.json of transformers' `ParakeetForTDT`."""

from collections.abc import Mapping
from typing import Any

from stillvoice_models.checkpoints import files
from stillvoice_models.parakeet.architecture import SUBSAMPLING, Architecture

# transformers may leave out what equals its defaults.
_DEFAULTS = {
    "vocab_size": 8193,
    "blank_token_id": 8192,
    "decoder_hidden_size": 640,
    "num_decoder_layers": 2,
    "durations": [0, 1, 2, 3, 4],
    "hidden_act": "relu",
}
_ENCODER_DEFAULTS = {
    "num_mel_bins": 80,
    "subsampling_conv_channels": 256,
    "hidden_size": 1024,
    "intermediate_size": 4096,
    "num_hidden_layers": 24,
    "num_attention_heads": 8,
    "conv_kernel_size": 9,
    "hidden_act": "silu",
    "subsampler_hidden_act": "relu",
    "attention_bias": True,
    "convolution_bias": True,
    "scale_input": True,
    "subsampling_factor": 8,
    "subsampling_conv_kernel_size": 3,
    "subsampling_conv_stride": 2,
}
#: What the graphs take for granted.
_ENCODER_REQUIRED = {
    "hidden_act": "silu",
    "subsampler_hidden_act": "relu",
    "attention_bias": False,
    "convolution_bias": False,
    "scale_input": False,
    "subsampling_factor": SUBSAMPLING,
    "subsampling_conv_kernel_size": 3,
    "subsampling_conv_stride": 2,
}


def architecture_of(config: Mapping[str, Any]) -> Architecture:
    config = {**_DEFAULTS, **config}
    encoder = _ENCODER_DEFAULTS | files.checked(config.get("encoder_config"), dict[str, Any], "config.json")
    architecture = Architecture(
        mel_bins=encoder["num_mel_bins"],
        channels=encoder["subsampling_conv_channels"],
        width=encoder["hidden_size"],
        feed_forward=encoder["intermediate_size"],
        blocks=encoder["num_hidden_layers"],
        heads=encoder["num_attention_heads"],
        kernel=encoder["conv_kernel_size"],
        predictor_width=config["decoder_hidden_size"],
        predictor_layers=config["num_decoder_layers"],
        vocabulary=config["vocab_size"],
        durations=len(files.checked(config["durations"], list[int], "config.json")),
    )
    _require(encoder, _ENCODER_REQUIRED)
    durations = list(range(architecture.durations))
    _require(config, {"hidden_act": "relu", "blank_token_id": architecture.blank, "durations": durations})
    return architecture


def _require(config: Mapping[str, Any], required: Mapping[str, Any]) -> None:
    for name, value in required.items():
        if config[name] != value:
            raise files.malformed(f"its {name} differs from that of Parakeet TDT 0.6B v3")
