"""Reads .safetensors files. The format's own library can't give bfloat16 to NumPy."""

from functools import partial
from pathlib import Path
from typing import Any

from stillvoice_models.checkpoints import files
from stillvoice_models.checkpoints.tensors import LazyTensor

_FLOAT_TYPES = ("F64", "F32", "F16", "BF16")
#: Counters, such as a batch norm's, which inference doesn't use.
_COUNTER_TYPE = "I64"


def read_tensors(path: Path) -> dict[str, LazyTensor]:
    size = path.stat().st_size
    with path.open("rb") as file:
        prefix = file.read(8)
        files.refuse_pointer(path, prefix)
        header_size = int.from_bytes(prefix, "little")
        if header_size > min(size - 8, files.MAX_DESCRIPTION_BYTES):
            raise files.cut_short(path.name)
        header = files.parse_object(file.read(header_size), path.name)
    header.pop("__metadata__", None)
    tensors = {}
    for name, entry in files.checked(header, dict[str, dict[str, Any]], path.name).items():
        if entry.get("dtype") == _COUNTER_TYPE:
            continue
        if entry.get("dtype") not in _FLOAT_TYPES:
            raise files.malformed(f"{path.name} holds weights that are not plain 16, 32 or 64-bit floats")
        kind = entry["dtype"].lower()
        shape = files.counts(entry.get("shape"), path.name)
        span = files.counts(entry.get("data_offsets"), path.name)
        if len(span) != 2 or span[1] - span[0] != files.byte_size(kind, shape):
            raise files.damaged(path.name)
        if 8 + header_size + span[1] > size:
            raise files.cut_short(path.name)
        read = partial(files.read_floats, path, 8 + header_size + span[0], kind, shape)
        tensors[name] = LazyTensor(shape, read)
    return tensors
