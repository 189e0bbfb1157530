"""All that the store knows of a family. Every method raises `Unusable` for a model that won't do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

from stillvoice_models.checkpoints import files
from stillvoice_models.family.abilities import Abilities
from stillvoice_models.family.checkpoint import Architecture, Checkpoint
from stillvoice_models.family.listing import Listing
from stillvoice_models.family.model import SpeechModel

A = TypeVar("A", bound=Architecture)
C = TypeVar("C", bound=Checkpoint)
M = TypeVar("M", bound=SpeechModel, covariant=True)

#: The fields of a manifest that are the family's own.
Details = dict[str, Any]
#: Gives the folders on this computer that may hold a catalogue model's files.
FoldersOf = Callable[[Listing], Iterable[Path]]


class Family(ABC, Generic[A, C, M]):
    #: As in config.json.
    model_type: str
    #: As users know it.
    title: str
    listings: Mapping[str, Listing]

    @abstractmethod
    def architecture(self, config: Mapping[str, Any]) -> A:
        """From a config.json, so that a wrong model is refused before its weights are downloaded."""

    @abstractmethod
    def read_checkpoint(self, path: Path) -> C: ...

    @abstractmethod
    def check_tokenizer(self, content: bytes, architecture: A) -> None: ...

    def find_tokenizer(self, checkpoint: C, source: Path, folders_of: FoldersOf) -> bytes:
        if checkpoint.tokenizer is None:
            raise files.missing("tokenizer.json")
        return checkpoint.tokenizer

    def details(self, checkpoint: C, catalogue_name: str | None) -> Details:
        return {}

    def licences(self) -> dict[str, bytes]:
        """Notices that are stored and packed with each model, by file name."""
        return {}

    @abstractmethod
    def read_manifest(self, fields: Mapping[str, Any]) -> tuple[A, Details]:
        """From its `sizes` and the details. KeyError, TypeError and ValueError are taken for damage."""

    def fingerprinted(self, details: Details) -> object:
        """The details that change the graphs or the text."""
        return details

    @abstractmethod
    def abilities(self, architecture: A, details: Details) -> Abilities:
        """Of a model that is not in the catalogue."""

    @abstractmethod
    def open(self, model: SpeechModel, architecture: A, details: Details) -> M: ...
