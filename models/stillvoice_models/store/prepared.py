"""A prepared model's folder: model.json, tokenizer.json and weights.bin."""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import msgspec

from stillvoice_models.base.errors import Unusable, refuse_newer_version
from stillvoice_models.base.progress import Monitor
from stillvoice_models.base.storage import atomic_write, write_file
from stillvoice_models.checkpoints import files
from stillvoice_models.family.abilities import Abilities
from stillvoice_models.store import integrity, weights
from stillvoice_models.whisper.architecture import Architecture
from stillvoice_models.whisper.checkpoints.checkpoint import Checkpoint
from stillvoice_models.whisper.listings import LISTINGS, Heads
from stillvoice_models.whisper.model import Model

FORMAT, VERSION = "stillvoice-model", 1
MANIFEST, TOKENIZER, WEIGHTS = "model.json", "tokenizer.json", "weights.bin"

_MODEL_FILE = re.compile(
    r".*\.(safetensors|bin|pt|xml|index\.json)|merges\.txt"
    r"|(config|generation_config|tokenizer|vocab|added_tokens|model)\.json"
)


class NewerFormat(Unusable):
    """Not damage, so the model must be left as it is."""


class DamagedWeights(Unusable):
    pass


@dataclass(frozen=True)
class Manifest:
    name: str
    architecture: Architecture
    alignment_heads: Heads
    translates: bool
    catalogue_name: str | None
    #: SHA-256 of the tokenizer and of the weights, by file name.
    checksums: dict[str, Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{64}\Z")]]
    #: For the prepared copy of a file or folder: its path, and what it looked like at the time.
    source_path: str | None = None
    source_stamp: str | None = None

    @property
    def abilities(self) -> Abilities:
        if self.catalogue_name:
            return LISTINGS[self.catalogue_name].abilities
        return self.architecture.abilities(self.translates)

    def to_json(self) -> bytes:
        content = {
            "format": FORMAT,
            "version": VERSION,
            "name": self.name,
            "catalogue_name": self.catalogue_name,
            "translates": self.translates,
            "sizes": self.architecture.sizes(),
            "sha256": self.checksums,
            "alignment_heads": self.alignment_heads,
            "source_path": self.source_path,
            "source_stamp": self.source_stamp,
        }
        return json.dumps(content).encode() + b"\n"

    def same_model(self, other: "Manifest") -> bool:
        return (self.checksums, self.architecture) == (other.checksums, other.architecture)


def parse_manifest(content: bytes) -> Manifest:
    fields = files.parse_object(content, MANIFEST)
    if fields.get("format") != FORMAT or type(fields.get("version")) is not int:
        raise Unusable(f"its {MANIFEST} was not written by Stillvoice")
    refuse_newer_version("it", fields["version"], VERSION, NewerFormat)
    with suppress(KeyError, TypeError, ValueError):
        fields["architecture"] = {**fields["sizes"], "dimensions": fields["sizes"]}
        fields["checksums"] = {name: fields["sha256"][name] for name in (TOKENIZER, WEIGHTS)}
        read = msgspec.convert(fields, Manifest)
        if heads := read.architecture.valid_heads(read.alignment_heads):
            known = read.catalogue_name if read.catalogue_name in LISTINGS else None
            return replace(read, alignment_heads=heads, catalogue_name=known)
    raise Unusable(f"its {MANIFEST} is damaged")


def read_manifest(folder: Path) -> Manifest:
    return parse_manifest(files.read_description(folder / MANIFEST))


def _describe(checkpoint: Checkpoint, known: str | None, checksums: dict[str, str]) -> Manifest:
    architecture, size = checkpoint.architecture, checkpoint.architecture.dimensions
    listing = LISTINGS[known] if known else None
    heads = (
        architecture.valid_heads(checkpoint.alignment_heads)
        or architecture.valid_heads(listing.alignment_heads if listing else None)
        or architecture.upper_heads()
    )
    # Turbo and the distilled models lost the translation task along with their decoder layers.
    whole_decoder = size.decoder_layers >= size.encoder_layers
    translates = listing.abilities.translates if listing else size.multilingual and whole_decoder
    return Manifest("", architecture, heads, translates, known, checksums)


def write_content(
    folder: Path, checkpoint: Checkpoint, tokenizer: bytes, known: str | None, monitor: Monitor
) -> Manifest:
    """Write the weights and the tokenizer, and return their manifest for the caller to name and write."""
    with atomic_write(folder / WEIGHTS) as file:
        checksum, signature = weights.write(checkpoint, file, monitor)
    write_file(folder / TOKENIZER, tokenizer)
    checksums = {TOKENIZER: hashlib.sha256(tokenizer).hexdigest(), WEIGHTS: checksum}
    return _describe(
        checkpoint,
        known or next((one.name for one in LISTINGS.values() if one.signature == signature), None),
        checksums,
    )


def load(folder: Path) -> Model:
    """Map a prepared model, whose weights `verify` checks."""
    manifest = read_manifest(folder)
    tokenizer = files.read_description(folder / TOKENIZER)
    if hashlib.sha256(tokenizer).hexdigest() != manifest.checksums[TOKENIZER]:
        raise Unusable("its tokenizer is damaged")
    architecture = manifest.architecture
    identity = json.dumps(
        [manifest.checksums, architecture.sizes(), manifest.alignment_heads], sort_keys=True
    )
    listing = LISTINGS.get(manifest.catalogue_name or "")
    return Model(
        name=manifest.name,
        dimensions=architecture.dimensions,
        weights=weights.MappedWeights(folder / WEIGHTS, architecture),
        tokenizer_file=folder / TOKENIZER,
        alignment_heads=manifest.alignment_heads,
        abilities=manifest.abilities,
        fingerprint=hashlib.sha256(identity.encode()).hexdigest()[:24],
        catalogue_name=manifest.catalogue_name,
        window_seconds=listing.window_seconds if listing else 30.0,
    )


def verify(folder: Path, monitor: Monitor) -> None:
    path = folder / WEIGHTS
    if path.is_file() and not integrity.is_whole(path, read_manifest(folder).checksums[WEIGHTS], monitor):
        raise DamagedWeights(f"its {WEIGHTS} is damaged, and doesn't match its checksum")


def stamp(source: Path) -> str:
    """Changes when a source's model files do. Other files, such as transcripts saved there, don't count."""
    paths = [source]
    if source.is_dir():
        paths = sorted(
            path for path in source.iterdir() if _MODEL_FILE.fullmatch(path.name) and path.exists()
        )
    states = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    return hashlib.sha256(json.dumps(states).encode()).hexdigest()[:24]
