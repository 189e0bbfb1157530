"""A prepared model's folder: model.json, tokenizer.json and weights.bin."""

import hashlib
import json
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from stillvoice_models import registry
from stillvoice_models.base.errors import NewerFormat, Unusable, refuse_newer_version, saved_by_newer
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor
from stillvoice_models.checkpoints import files
from stillvoice_models.family.abilities import Abilities
from stillvoice_models.family.checkpoint import Architecture
from stillvoice_models.family.family import Details
from stillvoice_models.family.model import SpeechModel
from stillvoice_models.family.refusals import DAMAGED_TOKENIZER
from stillvoice_models.registry import AnyFamily, AnyModel
from stillvoice_models.store import integrity, weights
from stillvoice_models.store.contents import Contents

FORMAT = "stillvoice-model"
#: Version 2 adds `model_type`. A model that needs none is written as version 1, which every release opens.
VERSION = 2
MANIFEST = "model.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "weights.bin"

_Sha256 = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{64}\Z")]
_MODEL_FILE = re.compile(
    r".*\.(safetensors|bin|pt|xml|index\.json)|merges\.txt"
    r"|(config|generation_config|tokenizer|vocab|added_tokens|model)\.json"
)


class DamagedWeights(Unusable):
    pass


@dataclass(frozen=True)
class Manifest:
    name: str
    family: AnyFamily
    architecture: Architecture
    details: Details
    catalogue_name: str | None
    #: SHA-256 of the tokenizer and of the weights, by file name.
    checksums: dict[str, str]
    #: For the prepared copy of a file or folder: its path, and what it looked like at the time.
    source_path: str | None = None
    source_stamp: str | None = None

    @property
    def abilities(self) -> Abilities:
        listing = self.family.listings.get(self.catalogue_name or "")
        return listing.abilities if listing else self.family.abilities(self.architecture, self.details)

    @property
    def contents(self) -> Contents:
        descriptions = {MANIFEST: self.to_json(), **self.family.licences()}
        return Contents(descriptions, self.checksums, {WEIGHTS: weights.file_size(self.architecture)})

    def to_json(self) -> bytes:
        typed = {"version": VERSION, "model_type": self.family.model_type}
        content = {
            "format": FORMAT,
            **({"version": 1} if self.family.model_type == registry.UNSTATED_TYPE else typed),
            "name": self.name,
            "catalogue_name": self.catalogue_name,
            "sizes": self.architecture.sizes(),
            "sha256": self.checksums,
            **self.details,
            "source_path": self.source_path,
            "source_stamp": self.source_stamp,
        }
        return json.dumps(content).encode() + b"\n"


def parse_manifest(content: bytes) -> Manifest:
    fields = files.parse_object(content, MANIFEST)
    if fields.get("format") != FORMAT or type(fields.get("version")) is not int:
        raise Unusable(phrase("{file} was not written by Stillvoice.", file=MANIFEST))
    # Only a later release can have written a family that this one lacks.
    is_known = str(fields.get("model_type", registry.UNSTATED_TYPE)) in registry.FOLDERS
    version = fields["version"] if is_known else math.inf
    refuse_newer_version(saved_by_newer(MANIFEST), version, VERSION, NewerFormat)
    family = registry.family_of(fields)
    with suppress(KeyError, TypeError, ValueError):
        return Manifest(
            msgspec.convert(fields["name"], str),
            family,
            *family.read_manifest(fields),
            fields["catalogue_name"] if fields["catalogue_name"] in family.listings else None,
            {name: msgspec.convert(fields["sha256"][name], _Sha256) for name in (TOKENIZER, WEIGHTS)},
            msgspec.convert(fields.get("source_path"), str | None),
            msgspec.convert(fields.get("source_stamp"), str | None),
        )
    raise files.damaged(MANIFEST)


def read_manifest(folder: Path) -> Manifest:
    return parse_manifest(files.read_description(folder / MANIFEST))


def load(folder: Path) -> AnyModel:
    """Map a prepared model, whose weights `verify` checks."""
    manifest = read_manifest(folder)
    tokenizer = files.read_description(folder / TOKENIZER)
    if hashlib.sha256(tokenizer).hexdigest() != manifest.checksums[TOKENIZER]:
        raise Unusable(DAMAGED_TOKENIZER)
    family, architecture, details = manifest.family, manifest.architecture, manifest.details
    identity = json.dumps(
        [manifest.checksums, architecture.sizes(), family.fingerprinted(details)], sort_keys=True
    )
    model = SpeechModel(
        name=manifest.name,
        abilities=manifest.abilities,
        weights=weights.MappedWeights(folder / WEIGHTS, architecture),
        tokenizer_file=folder / TOKENIZER,
        fingerprint=hashlib.sha256(identity.encode()).hexdigest()[:24],
        catalogue_name=manifest.catalogue_name,
    )
    return family.open(model, architecture, details)


def verify(folder: Path, monitor: Monitor) -> None:
    path = folder / WEIGHTS
    if path.is_file() and not integrity.is_whole(path, read_manifest(folder).checksums[WEIGHTS], monitor):
        raise DamagedWeights(files.mismatched(WEIGHTS))


def stamp(source: Path) -> str:
    """Changes when a source's model files do. Other files, such as transcripts saved there, don't count."""
    paths = [source]
    if source.is_dir():
        paths = sorted(
            path for path in source.iterdir() if _MODEL_FILE.fullmatch(path.name) and path.exists()
        )
    states = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    return hashlib.sha256(json.dumps(states).encode()).hexdigest()[:24]
