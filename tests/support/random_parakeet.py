"""A tiny random Parakeet checkpoint, as transformers saves one, written without torch.

It writes a few words of nonsense a second, and the same for the same sound.
"""

import json
import string

import numpy as np

from tests.support.random_checkpoints import write_safetensors

_LETTERS = string.ascii_lowercase + "абвгдежз" + "αβγδ"
PIECES = (
    *("<unk>", "<|de|>", "▁", ".", ",", "'", "ab", "▁Ab"),
    *_LETTERS,
    *(f"▁{letter}" for letter in _LETTERS + string.ascii_uppercase),
)
_BINS, _CHANNELS, _WIDTH, _FEED_FORWARD, _HEADS, _BLOCKS, _KERNEL, _PREDICTOR = 128, 4, 16, 24, 2, 2, 9, 12
CONFIG = {
    "model_type": "parakeet_tdt",
    "vocab_size": len(PIECES) + 1,
    "blank_token_id": len(PIECES),
    "decoder_hidden_size": _PREDICTOR,
    "num_decoder_layers": 2,
    "durations": [0, 1, 2, 3, 4],
    "encoder_config": {
        "num_mel_bins": _BINS,
        "subsampling_conv_channels": _CHANNELS,
        "hidden_size": _WIDTH,
        "intermediate_size": _FEED_FORWARD,
        "num_hidden_layers": _BLOCKS,
        "num_attention_heads": _HEADS,
        "conv_kernel_size": _KERNEL,
        "attention_bias": False,
        "convolution_bias": False,
        "scale_input": False,
    },
}


def _shapes():
    front, tokens = "encoder.subsampling", len(PIECES) + 1
    biased = {
        **{f"{front}.layers.{index}": (_CHANNELS, 1, 3, 3) for index in (0, 2, 5)},
        **{f"{front}.layers.{index}": (_CHANNELS, _CHANNELS, 1, 1) for index in (3, 6)},
        f"{front}.linear": (_WIDTH, _BINS // 8 * _CHANNELS),
        "encoder_projector": (_PREDICTOR, _WIDTH),
        "decoder.decoder_projector": (_PREDICTOR, _PREDICTOR),
        "joint.head": (tokens + 5, _PREDICTOR),
    }
    shapes = {"decoder.embedding.weight": (tokens, _PREDICTOR)}
    for matrix in ("ih_l0", "hh_l0", "ih_l1", "hh_l1"):
        shapes[f"decoder.lstm.weight_{matrix}"] = (4 * _PREDICTOR, _PREDICTOR)
        shapes[f"decoder.lstm.bias_{matrix}"] = (4 * _PREDICTOR,)
    for block in (f"encoder.layers.{index}" for index in range(_BLOCKS)):
        for norm in ("feed_forward1", "self_att", "conv", "feed_forward2", "out"):
            biased[f"{block}.norm_{norm}"] = (_WIDTH,)
        biased[f"{block}.conv.norm"] = (_WIDTH,)
        parts = {
            **{f"feed_forward{n}.linear1.weight": (_FEED_FORWARD, _WIDTH) for n in (1, 2)},
            **{f"feed_forward{n}.linear2.weight": (_WIDTH, _FEED_FORWARD) for n in (1, 2)},
            **{f"self_attn.{part}_proj.weight": (_WIDTH, _WIDTH) for part in (*"qkvo", "relative_k")},
            **{f"self_attn.bias_{part}": (_HEADS, _WIDTH // _HEADS) for part in "uv"},
            "conv.pointwise_conv1.weight": (2 * _WIDTH, _WIDTH, 1),
            "conv.depthwise_conv.weight": (_WIDTH, 1, _KERNEL),
            "conv.norm.running_mean": (_WIDTH,),
            "conv.norm.running_var": (_WIDTH,),
            "conv.pointwise_conv2.weight": (_WIDTH, _WIDTH, 1),
        }
        shapes |= {f"{block}.{name}": shape for name, shape in parts.items()}
    for name, shape in biased.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    return shapes


def parakeet_tensors(seed=0):
    # RandomState's stream is frozen, which stored references rely on.
    random, tensors = np.random.RandomState(seed), {}
    for name, shape in _shapes().items():
        spread = 0.1 if len(shape) == 1 else np.prod(shape[1:]) ** -0.5
        if name.startswith("decoder") and len(shape) == 2:
            spread *= 3  # Or it would write one token over and over.
        is_gain = len(shape) == 1 and name.endswith(("weight", "running_var"))
        tensors[name] = (random.uniform(-2, 2, shape) * spread + is_gain).astype(np.float32)
    # As in a trained model: some blanks, no control tokens, and time moves on.
    tensors["joint.head.bias"][[0, 1, len(PIECES), len(PIECES) + 1]] += [-20, -20, 0.5, -1.5]
    return tensors


def write_parakeet(folder, tensors=None, *, config=CONFIG, pieces=PIECES, kind="F32"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps(config))
    model = {"type": "BPE", "vocab": {piece: token for token, piece in enumerate(pieces)}, "merges": []}
    (folder / "tokenizer.json").write_text(json.dumps({"version": "1.0", "model": model}))
    write_safetensors(folder / "model.safetensors", tensors or parakeet_tensors(), kind)
    return folder
