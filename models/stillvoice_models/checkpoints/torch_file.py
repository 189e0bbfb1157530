"""Reads what `torch.save` wrote, in its zip or its older form, without torch."""

import io
import math
import struct
import zipfile
import zlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from stillvoice_models.base.arrays import Floats, Shape
from stillvoice_models.base.errors import Unusable
from stillvoice_models.base.phrases import phrase
from stillvoice_models.checkpoints import files, unpickler
from stillvoice_models.checkpoints.tensors import LazyTensor

NO_MODEL = phrase("This is not a model pack, a model folder or a PyTorch file.")
_LEGACY_MAGIC = 0x1950A86A20F9469CFC6C
_FLOATS = {"Double": "f64", "Float": "f32", "Half": "f16", "BFloat16": "bf16"}
_OTHER_SIZES = {"Long": 8, "Int": 4, "Short": 2, "Char": 1, "Byte": 1, "Bool": 1}


@dataclass
class _Storage:
    kind: str | None
    size: int
    offset: int = 0
    unchecked_crc: int | None = None


def load(path: Path) -> Any:
    """The saved object, with a `LazyTensor` for each float tensor."""
    with path.open("rb") as file:
        start = file.read(8)
    files.refuse_pointer(path, start)
    if start.startswith(b"PK"):
        return _Reader(path).read_zip()
    if start.startswith(b"\x80"):
        return _Reader(path).read_legacy()
    if start.startswith((b"lmgg", b"GGUF")):
        raise Unusable(phrase("The model is in whisper.cpp's format, which is not supported."))
    raise Unusable(NO_MODEL)


def tensors_in(saved: Any) -> dict[str, LazyTensor]:
    """The state dict, whether it was saved bare or inside a larger checkpoint."""
    if not isinstance(saved, dict):
        raise Unusable(phrase("This is not a speech model."))
    for key in ("model_state_dict", "state_dict", "model"):
        if isinstance(saved.get(key), dict):
            saved = saved[key]
            break
    return {str(name): value for name, value in saved.items() if isinstance(value, LazyTensor)}


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._size = path.stat().st_size
        self._storages: dict[str, _Storage] = {}

    def read_zip(self) -> Any:
        with files.zip_errors(self._path), self._path.open("rb") as file, zipfile.ZipFile(file) as archive:
            index = next((item for item in archive.infolist() if item.filename.endswith("/data.pkl")), None)
            if index is None:
                raise Unusable(
                    phrase("This is neither a model pack nor a PyTorch file; if it holds a model, unzip it.")
                )
            folder = index.filename.removesuffix("data.pkl")
            saved = self._unpickle(io.BytesIO(files.read_member(archive, index.filename)))
            for key, storage in self._storages.items():
                member = archive.getinfo(f"{folder}data/{key}")
                if member.compress_type != zipfile.ZIP_STORED:
                    raise files.malformed("it was recompressed after PyTorch saved it")
                file.seek(member.header_offset + 26)
                storage.offset = member.header_offset + 30 + sum(struct.unpack("<HH", file.read(4)))
                # torch can be told to leave checksums at zero.
                storage.unchecked_crc = member.CRC or None
                if member.file_size != storage.size or storage.offset + storage.size > self._size:
                    raise files.cut_short(self._path.name)
        return saved

    def read_legacy(self) -> Any:
        with self._path.open("rb") as file:
            head = io.BytesIO(file.read(files.MAX_DESCRIPTION_BYTES))
        if self._unpickle(head) != _LEGACY_MAGIC:
            raise Unusable(NO_MODEL)
        _protocol, _system, saved, keys = (self._unpickle(head) for _ in range(4))
        named = isinstance(keys, list) and all(isinstance(key, str) for key in keys)
        if not named or sorted(keys) != sorted(self._storages):
            raise files.damaged(self._path.name)
        end = head.tell()
        for storage in (self._storages[key] for key in keys):
            storage.offset = end + 8  # After its count of elements.
            end = storage.offset + storage.size
        if end > self._size:
            raise files.cut_short(self._path.name)
        return saved

    def _unpickle(self, content: io.BytesIO) -> Any:
        builders: unpickler.Builders = {
            "collections.OrderedDict": lambda: {},
            "torch._utils._rebuild_tensor_v2": self._tensor,
            "torch._utils._rebuild_parameter": lambda tensor, *_: tensor,
        }
        return unpickler.load(content, builders, self._storage)

    def _storage(self, reference: Any) -> _Storage:
        _, storage_type, key, _device, count = reference[:5]
        if not isinstance(key, str):
            raise TypeError
        element = storage_type.name.removeprefix("torch.").removesuffix("Storage")
        kind, shape = _FLOATS.get(element), files.counts([count], self._path.name)
        size = files.byte_size(kind, shape) if kind else _OTHER_SIZES[element] * shape[0]
        return self._storages.setdefault(key, _Storage(kind, size))

    def _tensor(self, storage: Any, start: Any, shape: Any, strides: Any, *_: object) -> LazyTensor | None:
        if not isinstance(storage, _Storage):
            raise TypeError
        (start,), shape, strides = (files.counts(part, self._path.name) for part in ([start], shape, strides))
        if storage.kind is None or 0 in shape:
            return None
        span = 1 + sum((length - 1) * stride for length, stride in zip(shape, strides, strict=True))
        if math.prod(shape) > span or files.byte_size(storage.kind, (start + span,)) > storage.size:
            raise files.malformed("a tensor lies outside its data")
        return LazyTensor(shape, partial(self._read, storage, storage.kind, start, span, shape, strides))

    def _read(
        self, storage: _Storage, kind: str, start: int, span: int, shape: Shape, strides: Shape
    ) -> Floats:
        self._check(storage)
        flat = files.read_floats(self._path, storage.offset + files.byte_size(kind, (start,)), kind, (span,))
        return np.ascontiguousarray(
            np.lib.stride_tricks.as_strided(flat, shape, [4 * step for step in strides])
        )

    def _check(self, storage: _Storage) -> None:
        if storage.unchecked_crc is None:
            return
        crc = 0
        with self._path.open("rb") as file:
            file.seek(storage.offset)
            for done in range(0, storage.size, files.BLOCK_BYTES):
                crc = zlib.crc32(file.read(min(files.BLOCK_BYTES, storage.size - done)), crc)
        if crc != storage.unchecked_crc:
            raise Unusable(files.mismatched(self._path.name))
        storage.unchecked_crc = None
