"""Random Whisper checkpoints in each published form, written without torch."""

import json
import pickle
import struct
import zipfile
from dataclasses import replace

import numpy as np

from stillvoice_models.whisper.architecture import Architecture
from stillvoice_models.whisper.model import Dimensions

TOY = Architecture(Dimensions(80, 8, 1612, 2, 2, 2, 2, text_positions=16), 16, 24)

_TO_OPENAI = (
    (".layers.", ".blocks."),
    ("self_attn_layer_norm", "attn_ln"),
    ("encoder_attn_layer_norm", "cross_attn_ln"),
    ("final_layer_norm", "mlp_ln"),
    ("self_attn", "attn"),
    ("encoder_attn", "cross_attn"),
    ("q_proj", "query"),
    ("k_proj", "key"),
    ("v_proj", "value"),
    ("out_proj", "out"),
    ("fc1", "mlp.0"),
    ("fc2", "mlp.2"),
    ("encoder.layer_norm", "encoder.ln_post"),
    ("decoder.layer_norm", "decoder.ln"),
    ("embed_tokens", "token_embedding"),
    ("embed_positions.weight", "positional_embedding"),
)


def resized(architecture=TOY, **sizes):
    return replace(architecture, dimensions=replace(architecture.dimensions, **sizes))


def random_tensors(architecture=TOY, seed=0):
    # RandomState's stream is frozen, which stored references rely on.
    random = np.random.RandomState(seed)
    tensors = {}
    for name, shape in architecture.shapes().items():
        spread = 0.2 if len(shape) == 1 else np.prod(shape[1:]) ** -0.5
        values = random.uniform(-2, 2, shape) * spread + name.endswith("layer_norm.weight")
        tensors[name] = values.astype(np.float32)
    return tensors


def toy_tokenizer():
    flags = {"special": True, "single_word": False, "lstrip": False, "rstrip": False, "normalized": False}
    added = [{"id": 4, "content": "<|endoftext|>"}, {"id": 5, "content": "<|startoftranscript|>"}]
    model = {"type": "BPE", "vocab": {"a": 0, "b": 1, "c": 2, "ab": 3}, "merges": ["a b"]}
    tokens = [{**token, **flags} for token in added]
    return json.dumps({"version": "1.0", "added_tokens": tokens, "model": model}).encode()


def encode(values, kind):
    if kind == "BF16":
        return (values.view(np.uint32) >> 16).astype("<u2").tobytes()
    return values.astype({"F32": "<f4", "F16": "<f2"}[kind]).tobytes()


def write_safetensors(path, tensors, kind="F32"):
    header, parts, end = {"__metadata__": {"format": "pt"}}, [], 0
    for name, values in tensors.items():
        parts.append(encode(values, kind))
        header[name] = {
            "dtype": kind,
            "shape": values.shape,
            "data_offsets": [end, end := end + len(parts[-1])],
        }
    text = json.dumps(header).encode()
    path.write_bytes(b"".join([struct.pack("<Q", len(text)), text, *parts]))


def config_of(architecture):
    size = architecture.dimensions
    return {
        "model_type": "whisper",
        "num_mel_bins": size.mel_bins,
        "d_model": size.width,
        "vocab_size": size.vocabulary,
        "encoder_layers": size.encoder_layers,
        "encoder_attention_heads": size.encoder_heads,
        "decoder_layers": size.decoder_layers,
        "decoder_attention_heads": size.decoder_heads,
        "encoder_ffn_dim": architecture.encoder_ffn,
        "decoder_ffn_dim": architecture.decoder_ffn,
        "max_target_positions": size.text_positions,
        "pad_token_id": 0,
    }


def write_folder(folder, architecture=TOY, tensors=None, *, kind="F32", shards=1, heads=None, tokenizer=None):
    folder.mkdir(parents=True, exist_ok=True)
    tensors = random_tensors(architecture) if tensors is None else tensors
    named = {name if name.startswith("proj_out") else f"model.{name}": tensors[name] for name in tensors}
    (folder / "config.json").write_text(json.dumps(config_of(architecture)))
    (folder / "tokenizer.json").write_bytes(tokenizer or toy_tokenizer())
    if heads is not None:
        (folder / "generation_config.json").write_text(json.dumps({"alignment_heads": heads}))
    if shards == 1:
        write_safetensors(folder / "model.safetensors", named, kind)
        return folder
    places = {name: f"model-{index % shards:05}.safetensors" for index, name in enumerate(named)}
    for shard in set(places.values()):
        write_safetensors(
            folder / shard, {name: named[name] for name in named if places[name] == shard}, kind
        )
    (folder / "model.safetensors.index.json").write_text(json.dumps({"metadata": {}, "weight_map": places}))
    return folder


def openai_names(tensors):
    renamed = {}
    for name, values in tensors.items():
        for ours, theirs in _TO_OPENAI:
            name = name.replace(ours, theirs)
        renamed[name] = values
    return renamed


def _pickled(value, storages):
    """Protocol 2, as torch writes it. test_torch_files.py checks our reader against torch's own output."""
    if isinstance(value, dict):
        return b"}(" + b"".join(_pickled(part, storages) for item in value.items() for part in item) + b"u"
    if isinstance(value, tuple):
        return b"(" + b"".join(_pickled(item, storages) for item in value) + b"t"
    if not isinstance(value, np.ndarray):
        return pickle.dumps(value, 2)[2:-1]
    key = str(len(storages))
    storages[key] = value.tobytes()
    element = {2: b"Half", 4: b"Float"}[value.itemsize]
    storage = b"(" + _pickled("storage", {}) + b"ctorch\n%sStorage\n" % element
    storage += b"".join(_pickled(part, {}) for part in (key, "cpu", value.size)) + b"tQ"
    strides = tuple(step // value.itemsize for step in value.strides)
    rest = b"".join(_pickled(part, {}) for part in (0, value.shape, strides, False, {}))
    return b"ctorch._utils\n_rebuild_tensor_v2\n(" + storage + rest + b"tR"


def write_torch(path, saved):
    storages = {}
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("archive/data.pkl", b"\x80\x02" + _pickled(saved, storages) + b".")
        for key, content in storages.items():
            archive.writestr(f"archive/data/{key}", content)
    return path


def write_pt(path, tensors, architecture=TOY):
    size = architecture.dimensions
    dims = {"n_audio_head": size.encoder_heads, "n_text_head": size.decoder_heads}
    return write_torch(path, {"dims": dims, "model_state_dict": tensors})


def assert_holds(model, tensors, tolerance=0.0):
    """The model's weights are `tensors`, to within half an int8 step."""
    for name, expected in tensors.items():
        values, scale = model.weights.tensor(name), model.weights.scale(name)
        assert values.shape == expected.shape, name
        error = np.abs(values * (1 if scale is None else scale) - expected)
        assert (error <= (0 if scale is None else scale * 0.501) + tolerance).all(), name
