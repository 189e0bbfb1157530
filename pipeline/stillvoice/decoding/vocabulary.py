"""Text to tokens and back, and Whisper's special tokens."""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from tokenizers import Tokenizer

from stillvoice.errors import ModelError
from stillvoice.languages import LANGUAGES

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


class Vocabulary:
    def __init__(self, tokenizer_file: Path, size: int) -> None:
        try:
            definition = tokenizer_file.read_text(encoding="utf-8")
            content = json.loads(definition)
            special = {token["content"]: token["id"] for token in content["added_tokens"]}
            self._spellings: dict[int, str] = {
                token: text for text, token in content["model"]["vocab"].items()
            }
            self.end: int = special["<|endoftext|>"]
            self.start: int = special["<|startoftranscript|>"]
            tokenizer = Tokenizer.from_str(definition)
        except Exception as error:  # tokenizers raises nothing narrower
            raise ModelError(f"{tokenizer_file} is damaged; remove the model and get it again.") from error
        # From tokenizers 1.0 on, only a compiled tokenizer encodes.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        self.size = size
        self.no_timestamps: int = special.get("<|notimestamps|>", size - _TIMESTAMPS - 1)
        self.translate, self.transcribe, self.start_of_lm, self.previous, self.no_speech = range(
            self.no_timestamps - 5, self.no_timestamps
        )
        #: The token for 0.00 s. Each next one is 20 ms later.
        self.first_timestamp = self.no_timestamps + 1
        self.language_tokens = range(self.start + 1, self.translate)
        self.languages = dict(zip(LANGUAGES, self.language_tokens, strict=False))

    def encode(self, text: str) -> list[int]:
        """Text tokens only: what a user types never becomes a special token."""
        plain = text.encode(errors="replace").decode().replace("<|", "< |")
        return list(self._tokenizer.encode(plain, add_special_tokens=False).ids)

    def token_bytes(self, token: int) -> bytes:
        spelling = self._spellings.get(token, "") if token < self.end else ""
        return bytes(_BYTES.get(character, 32) for character in spelling)

    def decode(self, tokens: Iterable[int]) -> str:
        return b"".join(map(self.token_bytes, tokens)).decode(errors="ignore")

    @cached_property
    def blank(self) -> int:
        return self.encode(" ")[0]

    @cached_property
    def suppressed(self) -> Sequence[int]:
        """Tokens that are never speech: markup, speaker tags, music and the task tokens."""
        tokens = {self.encode(" -")[0], self.encode(" '")[0]}
        for symbol in (*_SYMBOLS, *_MUSIC):
            for ids in (self.encode(symbol), self.encode(" " + symbol)):
                if len(ids) == 1 or symbol in _MUSIC:
                    tokens.add(ids[0])
        return sorted(tokens | set(range(self.start, self.first_timestamp)))
