"""Whisper, as the store sees it."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from stillvoice_models.base.errors import Unusable
from stillvoice_models.base.phrases import phrase
from stillvoice_models.checkpoints import files, folders, torch_file
from stillvoice_models.family.abilities import Abilities
from stillvoice_models.family.family import Details, Family, FoldersOf
from stillvoice_models.family.model import SpeechModel
from stillvoice_models.whisper.architecture import Architecture
from stillvoice_models.whisper.checkpoints import huggingface, openai, tokenizer
from stillvoice_models.whisper.checkpoints.checkpoint import WhisperCheckpoint
from stillvoice_models.whisper.listings import (
    ENGLISH,
    LISTINGS,
    OLDER_LANGUAGES,
    V3_LANGUAGES,
    whisper_abilities,
)
from stillvoice_models.whisper.model import Model


class Whisper(Family[Architecture, WhisperCheckpoint, Model]):
    model_type = "whisper"
    title = "Whisper"
    listings = LISTINGS

    def architecture(self, config: Mapping[str, Any]) -> Architecture:
        return huggingface.architecture_of(config)

    def read_checkpoint(self, path: Path) -> WhisperCheckpoint:
        """Read a folder's or a file's description. Raises `Unusable`, as may reading its tensors later."""
        if path.is_file():
            return openai.read_file(path)
        if not path.is_dir():
            raise Unusable(torch_file.NO_MODEL)
        if folders.is_optimum_export(path):
            from stillvoice_models.whisper.checkpoints import optimum

            return optimum.read_folder(path)
        if not folders.has_weights(path):
            if (path / "adapter_config.json").is_file():
                raise Unusable(phrase("This is an adapter, which must first be merged into its base model."))
            if len(lone := list(path.glob("*.pt"))) == 1 and lone[0].is_file():
                return openai.read_file(lone[0])
        return huggingface.read_folder(path)

    def check_tokenizer(self, content: bytes, architecture: Architecture) -> None:
        tokenizer.check(content, architecture.dimensions.vocabulary)

    def find_tokenizer(self, checkpoint: WhisperCheckpoint, source: Path, folders_of: FoldersOf) -> bytes:
        return tokenizer.find(checkpoint, source, folders_of)

    def details(self, checkpoint: WhisperCheckpoint, catalogue_name: str | None) -> Details:
        architecture, size = checkpoint.architecture, checkpoint.architecture.dimensions
        listing = LISTINGS.get(catalogue_name or "")
        heads = (
            architecture.valid_heads(checkpoint.alignment_heads)
            or architecture.valid_heads(listing.alignment_heads if listing else None)
            or architecture.upper_heads()
        )
        # Turbo and the distilled models lost the translation task along with their decoder layers.
        whole_decoder = size.decoder_layers >= size.encoder_layers
        translates = listing.abilities.translates if listing else size.multilingual and whole_decoder
        return {"translates": translates, "alignment_heads": heads}

    def read_manifest(self, fields: Mapping[str, Any]) -> tuple[Architecture, Details]:
        architecture = msgspec.convert({**fields["sizes"], "dimensions": fields["sizes"]}, Architecture)
        if not (heads := architecture.valid_heads(fields["alignment_heads"])):
            raise files.malformed("its alignment heads don't exist")
        translates = msgspec.convert(fields["translates"], bool)
        return architecture, {"translates": translates, "alignment_heads": heads}

    def fingerprinted(self, details: Details) -> object:
        return details["alignment_heads"]

    def abilities(self, architecture: Architecture, details: Details) -> Abilities:
        size = architecture.dimensions
        languages = V3_LANGUAGES if size.is_v3 else OLDER_LANGUAGES if size.multilingual else ENGLISH
        weights = sum(map(math.prod, architecture.shapes().values()))
        return whisper_abilities(languages, details["translates"], weights // 10**6)

    def open(self, model: SpeechModel, architecture: Architecture, details: Details) -> Model:
        listing = LISTINGS.get(model.catalogue_name or "")
        return Model(
            **vars(model),
            dimensions=architecture.dimensions,
            alignment_heads=details["alignment_heads"],
            window_seconds=listing.window_seconds if listing else 30.0,
        )


FAMILY = Whisper()
