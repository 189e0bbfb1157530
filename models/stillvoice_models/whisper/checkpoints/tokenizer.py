"""Finds a source's tokenizer and checks that it fits the weights."""

import json
from contextlib import suppress
from itertools import chain
from pathlib import Path

from stillvoice_models.base.errors import ModelError, Unusable
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.checkpoints import files, folders
from stillvoice_models.family.family import FoldersOf
from stillvoice_models.family.listing import Listing
from stillvoice_models.family.refusals import DAMAGED_TOKENIZER, OTHER_TOKENIZER
from stillvoice_models.whisper.checkpoints.checkpoint import WhisperCheckpoint
from stillvoice_models.whisper.listings import LISTINGS

_END = "<|endoftext|>"
_START = "<|startoftranscript|>"
_ENGLISH_START = 50257
#: Between the start token and the timestamps: 99 languages, and six task and control tokens.
_CONTROL_TOKENS = 105
_TIMESTAMPS = 1501
#: The sizes of the three vocabularies.
_ENGLISH = 51864
_MULTILINGUAL = 51865
_V3 = 51866


def find(checkpoint: WhisperCheckpoint, source: Path, folders_of: FoldersOf) -> bytes:
    """Its own, or another on this computer if it has none, like every .pt file. It never downloads."""
    size = checkpoint.architecture.dimensions

    def fitted(content: bytes) -> bytes:
        return with_cantonese(content) if size.is_v3 else content

    if checkpoint.tokenizer is not None:
        return fitted(checkpoint.tokenizer)
    lenders = _lenders(size.vocabulary, size.is_v3)
    for folder in (source if source.is_dir() else source.parent, *chain(*map(folders_of, lenders))):
        with suppress(Unusable, OSError):
            if content := read_from(folder):
                check(content := fitted(content), size.vocabulary)
                return content
    problem = phrase(
        "The model {model} comes without a tokenizer; put its tokenizer.json beside it.", model=source
    )
    if lenders:
        remedy = phrase(
            "Or first download or import {model}, whose tokenizer it can use.", model=lenders[0].name
        )
        raise ModelError(sentences(problem, remedy))
    raise ModelError(problem)


def _lenders(vocabulary: int, is_v3: bool) -> list[Listing]:
    """The catalogue models whose tokenizer would fit."""

    def vocabulary_of(name: str) -> int:
        return _ENGLISH if name.endswith(".en") else _V3 if "v3" in name else _MULTILINGUAL

    fitting = {_MULTILINGUAL, _V3} if is_v3 else {vocabulary} - {_V3}
    return [listing for name, listing in LISTINGS.items() if vocabulary_of(name) in fitting]


def read_from(folder: Path) -> bytes | None:
    """The folder's tokenizer in the form of tokenizer.json, if it has one."""
    if (folder / "tokenizer.json").is_file():
        return files.read_description(folder / "tokenizer.json")
    return _from_vocabulary(folder) if folders.has_tokenizer(folder) else None


def check(content: bytes, vocabulary: int) -> None:
    from tokenizers import Tokenizer

    try:
        Tokenizer.from_str(content.decode())
        numbers = {token["content"]: int(token["id"]) for token in json.loads(content)["added_tokens"]}
    except Exception as error:  # The library raises plain Exception.
        raise Unusable(DAMAGED_TOKENIZER) from error
    end, start = numbers.get(_END), numbers.get(_START)
    if end is None or start is None or start != end + 1:
        raise files.malformed("its tokenizer is not a Whisper tokenizer")
    first_timestamp = numbers.get("<|notimestamps|>", start + _CONTROL_TOKENS) + 1
    lacks_languages = vocabulary >= _MULTILINGUAL and start == _ENGLISH_START
    if first_timestamp + _TIMESTAMPS > vocabulary or lacks_languages:
        raise Unusable(OTHER_TOKENIZER)


def with_cantonese(content: bytes) -> bytes:
    """Turn the 99-language tokenizer into large-v3's: the same text tokens and one more language."""
    if b"<|yue|>" in content or b"<|translate|>" not in content:
        return content
    tokenizer = files.parse_object(content, "tokenizer.json")
    try:
        added = tokenizer["added_tokens"]
        translate = next(token for token in added if token["content"] == "<|translate|>")
        cantonese = {**translate, "content": "<|yue|>"}
        for token in added:
            if token["id"] >= cantonese["id"]:
                token["id"] += 1
        tokenizer["added_tokens"] = sorted([*added, cantonese], key=lambda token: token["id"])
    except (KeyError, TypeError, StopIteration):
        raise files.malformed("its tokenizer is not a Whisper tokenizer") from None
    # It names control tokens by their old numbers.
    tokenizer["post_processor"] = None
    return json.dumps(tokenizer).encode()


def _from_vocabulary(folder: Path) -> bytes:
    """Many fine-tunes were saved with only the files of transformers' older tokenizer."""
    vocabulary, added = (files.read_object(folder / name) for name in ("vocab.json", "added_tokens.json"))
    lines = files.read_description(folder / "merges.txt").decode(errors="replace").splitlines()
    added = {_END: vocabulary.get(_END), **added}
    if not all(isinstance(number, int) for number in added.values()):
        raise files.malformed("its tokenizer is not a Whisper tokenizer")
    flags = {"special": True, "single_word": False, "lstrip": False, "rstrip": False, "normalized": False}
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
    merges = [line for line in lines if line and not line.startswith("#version")]
    tokenizer = {
        "version": "1.0",
        "added_tokens": [
            {"id": added[text], "content": text, **flags} for text in sorted(added, key=added.__getitem__)
        ],
        "pre_tokenizer": byte_level,
        "decoder": byte_level,
        "model": {"type": "BPE", "vocab": vocabulary, "merges": merges},
    }
    return json.dumps(tokenizer).encode()
