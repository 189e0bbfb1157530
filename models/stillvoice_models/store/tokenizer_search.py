"""A tokenizer for a checkpoint that came without one, as every .pt file does. It never uses the network."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from stillvoice_models.base.errors import ModelError, Unusable
from stillvoice_models.family.listing import Listing
from stillvoice_models.store import catalogue, hub_cache
from stillvoice_models.store.names import store_folder
from stillvoice_models.whisper.checkpoints import tokenizer
from stillvoice_models.whisper.checkpoints.checkpoint import Checkpoint

_ENGLISH, _MULTILINGUAL, _V3 = 51864, 51865, 51866


def tokenizer_for(checkpoint: Checkpoint, source: Path) -> bytes:
    size = checkpoint.architecture.dimensions
    is_v3 = size.vocabulary == _V3 and size.mel_bins == 128

    def fitted(content: bytes) -> bytes:
        content = tokenizer.with_cantonese(content) if is_v3 else content
        tokenizer.check(content, size.vocabulary)
        return content

    if checkpoint.tokenizer is not None:
        return fitted(checkpoint.tokenizer)
    lenders = _lenders(size.vocabulary, is_v3)
    for folder in (source if source.is_dir() else source.parent, *_folders_of(lenders)):
        with suppress(Unusable, OSError):
            if content := tokenizer.read_from(folder):
                return fitted(content)
    remedy = "put its tokenizer.json beside it"
    if lenders:
        remedy += f", or first download or import {lenders[0].name}, whose tokenizer it can use"
    raise ModelError(f"The model {source} comes without a tokenizer; {remedy}.")


def _lenders(vocabulary: int, is_v3: bool) -> list[Listing]:
    def own(name: str) -> int:
        return _ENGLISH if name.endswith(".en") else _V3 if "v3" in name else _MULTILINGUAL

    fitting = {_MULTILINGUAL, _V3} if is_v3 else {vocabulary} - {_V3}
    return [listing for name, listing in catalogue.CATALOGUE.items() if own(name) in fitting]


def _folders_of(listings: list[Listing]) -> Iterator[Path]:
    for listing in listings:
        yield store_folder() / listing.name
        yield from hub_cache.snapshots(listing.repository)
