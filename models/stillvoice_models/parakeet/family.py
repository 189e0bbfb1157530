"""Parakeet, as the store sees it."""

import math
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Any

import msgspec

from stillvoice_models.checkpoints import files, folders
from stillvoice_models.family.abilities import Abilities
from stillvoice_models.family.checkpoint import Checkpoint
from stillvoice_models.family.family import Details, Family
from stillvoice_models.family.model import SpeechModel
from stillvoice_models.parakeet.architecture import Architecture
from stillvoice_models.parakeet.config import architecture_of
from stillvoice_models.parakeet.folding import folded
from stillvoice_models.parakeet.listings import LISTINGS, MULTILINGUAL
from stillvoice_models.parakeet.model import Model
from stillvoice_models.parakeet.tokenizer import read_pieces

_LICENCES = "LICENCES.txt"


class Parakeet(Family[Architecture, Checkpoint, Model]):
    model_type = "parakeet_tdt"
    title = "Parakeet TDT"
    listings = LISTINGS

    def architecture(self, config: Mapping[str, Any]) -> Architecture:
        return architecture_of(config)

    def read_checkpoint(self, path: Path) -> Checkpoint:
        architecture = architecture_of(files.read_object(path / "config.json"))
        tensors = folded(architecture, folders.read_tensors(path))
        return Checkpoint(architecture, tensors, files.read_description(path / "tokenizer.json"))

    def check_tokenizer(self, content: bytes, architecture: Architecture) -> None:
        read_pieces(content, architecture.blank)

    def details(self, checkpoint: Checkpoint, catalogue_name: str | None) -> Details:
        # The English models have no language tokens. The multilingual one has them, but never uses them.
        return {"multilingual": b"<|de|>" in (checkpoint.tokenizer or b"")}

    def licences(self) -> dict[str, bytes]:
        return {_LICENCES: (resources.files("stillvoice_models.parakeet") / _LICENCES).read_bytes()}

    def read_manifest(self, fields: Mapping[str, Any]) -> tuple[Architecture, Details]:
        details = {"multilingual": msgspec.convert(fields["multilingual"], bool)}
        return msgspec.convert(fields["sizes"], Architecture), details

    def abilities(self, architecture: Architecture, details: Details) -> Abilities:
        weights = sum(map(math.prod, architecture.shapes().values()))
        return Abilities(
            MULTILINGUAL.languages if details["multilingual"] else ("en",), rank=weights // 10**6
        )

    def open(self, model: SpeechModel, architecture: Architecture, details: Details) -> Model:
        return Model(**vars(model), architecture=architecture)


FAMILY = Parakeet()
