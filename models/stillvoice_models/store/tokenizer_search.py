"""A tokenizer for a checkpoint that came without one, as every .pt file does. It never uses the network."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from stillvoice_models import catalogue
from stillvoice_models.errors import ModelError
from stillvoice_models.sources import tokenizer
from stillvoice_models.sources.architecture import Unusable
from stillvoice_models.sources.checkpoint import Checkpoint
from stillvoice_models.store import hub_cache
from stillvoice_models.store.names import store_folder

_ENGLISH, _MULTILINGUAL, _V3 = 51864, 51865, 51866


def tokenizer_for(checkpoint: Checkpoint, source: Path) -> bytes:
    vocabulary = checkpoint.architecture.dimensions.vocabulary
    if checkpoint.tokenizer is not None:
        tokenizer.check(checkpoint.tokenizer, vocabulary)
        return checkpoint.tokenizer
    for folder, is_older in _candidates(source, vocabulary):
        with suppress(Unusable, OSError):
            if content := tokenizer.read_from(folder):
                content = tokenizer.with_cantonese(content) if is_older else content
                tokenizer.check(content, vocabulary)
                return content
    remedy = "put its tokenizer.json beside it"
    if vocabulary in (_ENGLISH, _MULTILINGUAL, _V3):
        lender = "tiny.en" if vocabulary == _ENGLISH else "tiny"
        remedy += f", or first download or import {lender}, whose tokenizer it can use"
    raise ModelError(f"The model {source} comes without a tokenizer; {remedy}.")


def _candidates(source: Path, vocabulary: int) -> Iterator[tuple[Path, bool]]:
    """Folders that may hold the tokenizer, and whether theirs lacks large-v3's extra language."""
    yield source if source.is_dir() else source.parent, False
    for listing in catalogue.CATALOGUE.values():
        own = _ENGLISH if listing.name.endswith(".en") else _V3 if "v3" in listing.name else _MULTILINGUAL
        if own == vocabulary or (own, vocabulary) == (_MULTILINGUAL, _V3):
            for folder in (store_folder() / listing.name, *hub_cache.snapshots(listing.repository)):
                yield folder, own != vocabulary
