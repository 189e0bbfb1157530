"""Text to tokens and back, and Whisper's special tokens."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from stillvoice.errors import ModelError
from stillvoice.text.languages import LANGUAGES
from stillvoice_models.base.phrases import phrase

_TIMESTAMPS = 1501
_SYMBOLS = [
    *'"#()*+/:;<=>@[\\]^_`{|}~「」『』',
    *("<<", ">>", "<<<", ">>>", "--", "---", "-(", "-[", "('", '("', "((", "))", "(((", ")))"),
    *("[[", "]]", "{{", "}}", "♪♪", "♪♪♪"),
]
_MUSIC = "♩♪♫♬♭♮♯"

# Byte-level tokens spell each byte as a printable character: itself, or the next one from U+0100.
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTES = {chr(byte): byte for byte in _PRINTABLE} | {
    chr(256 + index): byte for index, byte in enumerate(sorted(set(range(256)) - set(_PRINTABLE)))
}
_CHARACTERS = {byte: character for character, byte in _BYTES.items()}

#: Text that the tokenizer would first cut just as `_PIECE` does.
_SIMPLE_TEXT = re.compile(r"(?: [A-Za-z]+[,.-]?)+")
_PIECE = re.compile(r" [A-Za-z]+|.")


class _Pieces(msgspec.Struct):
    vocab: dict[str, int]


class _Definition(msgspec.Struct):
    """The parts of tokenizer.json that are needed. Skipping the others saves most of the time."""

    added_tokens: list[dict[str, Any]]
    model: _Pieces


class Vocabulary:
    def __init__(self, tokenizer_file: Path, size: int) -> None:
        self._file = tokenizer_file
        with self._reading() as definition:
            content = msgspec.json.decode(definition, type=_Definition)
            special = {token["content"]: token["id"] for token in content.added_tokens}
            self._ids = ids = content.model.vocab
            self._spellings = {token: text for text, token in ids.items()}
            self.end: int = special["<|endoftext|>"]
            self.start: int = special["<|startoftranscript|>"]
            self.blank = ids[_spelling(" ")]
        self.size = size
        self.no_timestamps: int = special.get("<|notimestamps|>", size - _TIMESTAMPS - 1)
        self.translate, self.transcribe, self.start_of_lm, self.previous, self.no_speech = range(
            self.no_timestamps - 5, self.no_timestamps
        )
        #: The token for 0.00 s. Each next one is 20 ms later.
        self.first_timestamp = self.no_timestamps + 1
        self.language_tokens = range(self.start + 1, self.translate)
        self.languages = dict(zip(LANGUAGES, self.language_tokens, strict=False))
        #: Tokens that are never speech: markup, speaker tags, music and the task tokens.
        self.suppressed = sorted({*_non_speech(ids), *range(self.start, self.first_timestamp)})

    def encode(self, text: str) -> list[int]:
        """Text tokens only: what a user types never becomes a special token."""
        # Our own English lines are of whole tokens, so they need no tokenizer.
        if _SIMPLE_TEXT.fullmatch(text):
            with suppress(KeyError):
                return [self._ids[_spelling(piece)] for piece in _PIECE.findall(text)]
        plain = text.encode(errors="replace").decode().replace("<|", "< |")
        return list(self._tokenizer.encode(plain, add_special_tokens=False).ids)

    def token_bytes(self, token: int) -> bytes:
        spelling = self._spellings.get(token, "") if token < self.end else ""
        return bytes(_BYTES.get(character, 32) for character in spelling)

    def decode(self, tokens: Iterable[int]) -> str:
        return b"".join(map(self.token_bytes, tokens)).decode(errors="ignore")

    @cached_property
    def _tokenizer(self) -> Any:
        """Most jobs only decode, and are spared its time and memory."""
        from tokenizers import Tokenizer

        with self._reading() as definition:
            tokenizer = Tokenizer.from_str(definition)
        # From tokenizers 1.0 on, only a compiled tokenizer encodes.
        return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer

    @contextmanager
    def _reading(self) -> Iterator[str]:
        try:
            yield self._file.read_text(encoding="utf-8")
        except Exception as error:  # tokenizers raises nothing narrower
            raise ModelError(
                phrase("{file} is damaged; remove the model and get it again.", file=self._file)
            ) from error


def _spelling(text: str) -> str:
    return "".join(_CHARACTERS[byte] for byte in text.encode())


def _non_speech(ids: Mapping[str, int]) -> Iterator[int]:
    for text in (" -", " '", *(space + symbol for symbol in _SYMBOLS for space in ("", " "))):
        if _spelling(text) in ids:
            yield ids[_spelling(text)]
    # A note that takes several tokens is stopped at its first.
    for spelling in (_spelling(space + note) for note in _MUSIC for space in ("", " ")):
        yield next(
            ids[spelling[:length]] for length in range(len(spelling), 0, -1) if spelling[:length] in ids
        )
