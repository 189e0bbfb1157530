"""What Parakeet's tokens spell, and which of them a language may use."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import regex

from stillvoice_models.base.arrays import Floats
from stillvoice_models.parakeet.model import Model
from stillvoice_models.parakeet.tokenizer import UNKNOWN, read_pieces

#: Stands for `<unk>`, which the model writes for a character that it has no token for.
_UNKNOWN = "\ufffd"
#: Keeps the place of a character until the text is cut into its pieces again.
_DROPPED = "\0"
_CONTROL = regex.compile(r"<.+>")
#: The other languages are written in Latin letters.
_SCRIPTS = {"bg": "Cyrillic", "ru": "Cyrillic", "uk": "Cyrillic", "el": "Greek"}
#: Applied in order. Two common letters have no token; any other `<unk>` is a quotation mark or the like.
_MISSING = (
    # It closes a quotation that opened with a capital.
    (regex.compile(r"(?<=(?<!\S)\ufffd\p{Lu}[^\ufffd.?!]*)\ufffd(?!\p{L})"), _DROPPED),
    (regex.compile(r"(?<=\p{Greek})\ufffd(?!\p{L})"), "ς"),
    (regex.compile(r"(?<=^\s*|[.?!]\s+)\ufffd(?=[а-я])"), "Ё"),
    (regex.compile(r"(?<=\p{Cyrillic})\ufffd|\ufffd(?=[а-я])"), "ё"),
    (regex.compile(r" \ufffd(?= )"), 2 * _DROPPED),
    (regex.compile(r"\ufffd"), _DROPPED),
)


class Vocabulary:
    def __init__(self, model: Model) -> None:
        pieces = read_pieces(model.tokenizer_file.read_bytes(), model.architecture.blank)
        #: A control token's piece is empty.
        self.pieces = [
            _UNKNOWN if piece == UNKNOWN else "" if _CONTROL.fullmatch(piece) else piece for piece in pieces
        ]
        self.tokens = {piece: token for token, piece in enumerate(self.pieces) if piece}
        self._hidden: dict[str | None, Floats] = {}

    def hidden(self, language: str | None) -> Floats:
        """To add to the tokens' scores. It hides control tokens, and the letters of other scripts."""
        script = language and _SCRIPTS.get(language, "Latin")
        if script not in self._hidden:
            hidden = [not piece or not is_in_script(piece, language) for piece in self.pieces]
            self._hidden[script] = np.where(hidden, np.float32(-np.inf), np.float32(0))
        return self._hidden[script]

    def spellings(self, glossary: Iterable[str]) -> dict[str, str]:
        """Each way in which the model may write a term, and the text that it stands for."""
        terms = [" ".join(unicodedata.normalize("NFC", term).split()) for term in glossary if term.strip()]
        # A term may open a sentence, unless it has a capital of its own as "iPhone" does.
        openings = [term[0].upper() + term[1:] for term in terms if term.split()[0].islower()]
        return {
            self._spelling(f" {term}", plain=plain): f" {term}"
            for plain in (True, False)
            for term in (*openings, *terms)
        }

    def _spelling(self, text: str, *, plain: bool) -> str:
        """A character for each of `text`. For one that it lacks, the model writes `<unk>` or a plain one."""

        def known(character: str) -> str:
            base = "'" if character == "’" else unicodedata.normalize("NFD", character)[0]
            return next((one for one in (character, base * plain) if one in self.tokens), _UNKNOWN)

        return "".join(map(known, text))


def is_in_script(text: str, language: str | None) -> bool:
    return not (language and _foreign_letter(_SCRIPTS.get(language, "Latin")).search(text))


@cache
def _foreign_letter(script: str) -> regex.Pattern[str]:
    return regex.compile(rf"(?!\p{{{script}}})\p{{L}}")


def without_unknowns(pieces: Sequence[str]) -> list[str]:
    """Each `<unk>` becomes the letter that its neighbours imply, or nothing."""
    text = "".join(pieces)
    for pattern, letter in _MISSING:
        text = pattern.sub(letter, text)
    characters = iter(text)
    return ["".join(next(characters) for _ in piece).replace(_DROPPED, "") for piece in pieces]
