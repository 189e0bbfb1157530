"""Finds a source's tokenizer and checks that it fits the weights."""

from pathlib import Path

from stillvoice_models.sources import files
from stillvoice_models.sources.architecture import Unusable

FILES = ("tokenizer.json", "vocab.json", "merges.txt", "added_tokens.json")

_END, _START = "<|endoftext|>", "<|startoftranscript|>"
# The start token, 99 languages, six task and control tokens, and 1,501 timestamps.
_CONTROL_TOKENS = 1607


def read_from(folder: Path) -> bytes | None:
    """The folder's tokenizer in the form of tokenizer.json, if it has one."""
    if (folder / "tokenizer.json").is_file():
        return files.read_description(folder / "tokenizer.json")
    if (folder / "vocab.json").is_file() and (folder / "merges.txt").is_file():
        return _from_vocabulary(folder)
    return None


def check(content: bytes, vocabulary: int) -> None:
    from tokenizers import Tokenizer

    try:
        tokenizer = Tokenizer.from_str(content.decode())
    except Exception as error:  # The library raises plain Exception.
        raise Unusable("its tokenizer is damaged") from error
    end, start = tokenizer.token_to_id(_END), tokenizer.token_to_id(_START)
    if end is None or start != end + 1:
        raise Unusable("its tokenizer is not a Whisper tokenizer")
    if vocabulary - start < _CONTROL_TOKENS or (vocabulary == 51865 and start < 50258):
        raise Unusable("its tokenizer belongs to a model with another vocabulary")


def _from_vocabulary(folder: Path) -> bytes:
    """Many fine-tunes were saved with only the files of transformers' older tokenizer."""
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers

    vocabulary = files.read_object(folder / "vocab.json")
    added = (
        files.read_object(folder / "added_tokens.json") if (folder / "added_tokens.json").is_file() else {}
    )
    lines = files.read_description(folder / "merges.txt").splitlines()
    try:
        merges = [
            tuple(line.decode().split(" ")) for line in lines if line and not line.startswith(b"#version")
        ]
        tokenizer = Tokenizer(models.BPE(vocabulary, merges))
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.decoder = decoders.ByteLevel()
        tokenizer.add_special_tokens([_END, *sorted(added.keys() - {_END}, key=added.__getitem__)])
        return str(tokenizer.to_str()).encode()
    except Exception as error:
        raise Unusable("its vocab.json or merges.txt is damaged") from error
