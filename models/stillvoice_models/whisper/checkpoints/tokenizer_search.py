"""A tokenizer for a checkpoint that came without one, as every .pt file does. It never uses the network."""

from contextlib import suppress
from itertools import chain
from pathlib import Path

from stillvoice_models.base.errors import ModelError, Unusable
from stillvoice_models.family.family import FoldersOf
from stillvoice_models.family.listing import Listing
from stillvoice_models.whisper.checkpoints import tokenizer
from stillvoice_models.whisper.checkpoints.checkpoint import WhisperCheckpoint
from stillvoice_models.whisper.listings import LISTINGS

#: The sizes of the three vocabularies.
_ENGLISH = 51864
_MULTILINGUAL = 51865
_V3 = 51866


def tokenizer_for(checkpoint: WhisperCheckpoint, source: Path, folders_of: FoldersOf) -> bytes:
    size = checkpoint.architecture.dimensions

    def fitted(content: bytes) -> bytes:
        return tokenizer.with_cantonese(content) if size.is_v3 else content

    if checkpoint.tokenizer is not None:
        return fitted(checkpoint.tokenizer)
    lenders = _lenders(size.vocabulary, size.is_v3)
    for folder in (source if source.is_dir() else source.parent, *chain(*map(folders_of, lenders))):
        with suppress(Unusable, OSError):
            if content := tokenizer.read_from(folder):
                tokenizer.check(content := fitted(content), size.vocabulary)
                return content
    remedy = "put its tokenizer.json beside it"
    if lenders:
        remedy += f", or first download or import {lenders[0].name}, whose tokenizer it can use"
    raise ModelError(f"The model {source} comes without a tokenizer; {remedy}.")


def _lenders(vocabulary: int, is_v3: bool) -> list[Listing]:
    """The catalogue models whose tokenizer would fit."""

    def vocabulary_of(name: str) -> int:
        return _ENGLISH if name.endswith(".en") else _V3 if "v3" in name else _MULTILINGUAL

    fitting = {_MULTILINGUAL, _V3} if is_v3 else {vocabulary} - {_V3}
    return [listing for name, listing in LISTINGS.items() if vocabulary_of(name) in fitting]
