"""A prepared model's folder: model.json, tokenizer.json and weights.bin."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

from stillvoice_models import catalogue
from stillvoice_models.model import Dimensions, Model, Weights
from stillvoice_models.progress import Monitor
from stillvoice_models.sources import files
from stillvoice_models.sources.architecture import Architecture, Unusable
from stillvoice_models.sources.checkpoint import Checkpoint
from stillvoice_models.storage import atomic_write
from stillvoice_models.store import weights

FORMAT, VERSION = "stillvoice-model", 1
MANIFEST, TOKENIZER, WEIGHTS = "model.json", "tokenizer.json", "weights.bin"


class NewerFormat(Unusable):
    """Not damage, so the model must be left as it is."""


@dataclass(frozen=True)
class Manifest:
    name: str
    architecture: Architecture
    alignment_heads: catalogue.Heads
    translates: bool
    catalogue_name: str | None
    #: SHA-256 of the tokenizer and of the weights, by file name.
    checksums: dict[str, str]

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
        }
        return json.dumps(content).encode() + b"\n"

    def model(self, tensors: Weights, tokenizer_file: Path) -> Model:
        identity = json.dumps(
            [self.checksums, self.architecture.sizes(), self.alignment_heads], sort_keys=True
        )
        return Model(
            name=self.name,
            dimensions=self.architecture.dimensions,
            weights=tensors,
            tokenizer_file=tokenizer_file,
            alignment_heads=self.alignment_heads,
            translates=self.translates,
            fingerprint=hashlib.sha256(identity.encode()).hexdigest()[:24],
            catalogue_name=self.catalogue_name,
        )


def parse_manifest(content: bytes) -> Manifest:
    fields = files.parse_object(content, MANIFEST)
    if fields.get("format") != FORMAT or type(fields.get("version")) is not int:
        raise Unusable(f"its {MANIFEST} was not written by Stillvoice")
    if fields["version"] > VERSION:
        raise NewerFormat("it was prepared by a newer Stillvoice, so it needs an update of this one")
    try:
        sizes = {**fields["sizes"]}
        ffn = sizes.pop("encoder_ffn"), sizes.pop("decoder_ffn")
        architecture = Architecture(Dimensions(**sizes), *ffn)
        checksums = {name: fields["sha256"][name] for name in (TOKENIZER, WEIGHTS)}
        heads = architecture.valid_heads(fields["alignment_heads"])
        known = fields["catalogue_name"] if fields["catalogue_name"] in catalogue.CATALOGUE else None
        sound = (
            heads
            and isinstance(fields["name"], str)
            and isinstance(fields["translates"], bool)
            and all(re.fullmatch("[0-9a-f]{64}", checksum) for checksum in checksums.values())
        )
    except (KeyError, TypeError):
        sound = False
    if not sound:
        raise Unusable(f"its {MANIFEST} is damaged")
    return Manifest(fields["name"], architecture, heads, fields["translates"], known, checksums)


def read_manifest(folder: Path) -> Manifest:
    return parse_manifest(files.read_description(folder / MANIFEST))


def describe(checkpoint: Checkpoint, name: str, known: str | None, checksums: dict[str, str]) -> Manifest:
    architecture, size = checkpoint.architecture, checkpoint.architecture.dimensions
    listing = catalogue.CATALOGUE[known] if known else None
    heads = (
        architecture.valid_heads(checkpoint.alignment_heads)
        or architecture.valid_heads(listing.alignment_heads if listing else None)
        or architecture.upper_heads()
    )
    # Turbo and the distilled models lost the translation task along with their decoder layers.
    whole_decoder = size.decoder_layers >= size.encoder_layers
    translates = listing.translates if listing else size.multilingual and whole_decoder
    return Manifest(name, architecture, heads, translates, known, checksums)


def write(
    folder: Path, checkpoint: Checkpoint, tokenizer: bytes, name: str, known: str | None, monitor: Monitor
) -> None:
    with atomic_write(folder / WEIGHTS) as file:
        checksum, signature = weights.write(checkpoint, file, monitor)
    with atomic_write(folder / TOKENIZER) as file:
        file.write(tokenizer)
    checksums = {TOKENIZER: hashlib.sha256(tokenizer).hexdigest(), WEIGHTS: checksum}
    manifest = describe(checkpoint, name, known or catalogue.SIGNATURES.get(signature), checksums)
    with atomic_write(folder / MANIFEST) as file:
        file.write(manifest.to_json())


def load(folder: Path) -> Model:
    """Map a prepared model. The weights are checked by size only: hashing them would slow every start."""
    manifest = read_manifest(folder)
    if (
        hashlib.sha256(files.read_description(folder / TOKENIZER)).hexdigest()
        != manifest.checksums[TOKENIZER]
    ):
        raise Unusable("its tokenizer is damaged")
    return manifest.model(weights.MappedWeights(folder / WEIGHTS, manifest.architecture), folder / TOKENIZER)
