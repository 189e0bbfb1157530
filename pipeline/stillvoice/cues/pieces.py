"""Splitting a segment into the timed pieces between which a subtitle may break."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from stillvoice.text.scripts import is_cjk, is_unspaced
from stillvoice.text.spacing import one_line
from stillvoice.text.timecodes import milliseconds
from stillvoice.text.words import split_words
from stillvoice.transcript import Segment

_NEVER_FIRST = frozenset("ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮー々ゝゞヽヾ〜～ะาำๆฯະາຳໆ\u200c\u200d")
_NEVER_LAST = frozenset("¿¡เแโใไເແໂໃໄ\u17d2\u1039\u200d")
_OPENING = ("Ps", "Pi")


@dataclass(slots=True)
class Piece:
    text: str
    #: In milliseconds.
    start: int
    end: int
    space_before: bool
    #: How many of its first characters name a speaker, and are not spoken.
    label: int = 0
    #: The index of its segment, and how many of that segment's letters come before it.
    segment: int = 0
    letter: int = 0


def count_letters(text: str) -> int:
    """All characters but the blank ones. Places are counted in these, since wrapping changes the blanks."""
    return len("".join(text.split()))


def pieces_of(segment: Segment, width: int, max_pause: int) -> list[Piece]:
    """The pieces join to the segment's text, which wins where the words disagree with it."""
    text = one_line(segment.text)
    needs_dictionary = not text.isascii() and any(map(is_unspaced, text))
    word_starts = {offset for offset, _ in split_words(text)} if needs_dictionary else set()
    pieces: list[Piece] = []
    end = 0
    for part in _timed_parts(text, segment):
        end += part.space_before + len(part.text)
        if pieces and _belongs_to(pieces[-1], part, end - len(part.text) in word_starts, width, max_pause):
            last = pieces[-1]
            # Punctuation takes no time, whatever the aligner gave it.
            if _is_spoken(part.text):
                last.start = last.start if _is_spoken(last.text) else part.start
                last.end = max(last.end, part.end)
            last.text += " " * part.space_before + part.text
        else:
            pieces.append(part)
    return pieces


def _timed_parts(text: str, segment: Segment) -> Iterator[Piece]:
    """Cut the text at spaces and word edges, sharing out a word's time by length where it is cut."""
    spans = [(one_line(word.word).replace(" ", ""), word.start, word.end) for word in segment.words]
    letters = text.replace(" ", "")
    has_word_times = "".join(span[0] for span in spans) == letters
    position = 0
    for word, start, end in spans if has_word_times else [(letters, segment.start, segment.end)]:
        first = milliseconds(start)
        length = max(0, milliseconds(end) - first)
        done = 0
        while done < len(word):
            spaced = text[position] == " "
            position += spaced
            chunk = text[position : position + min(len(word) - done, 64)].partition(" ")[0]
            # With a word's times in hand, a short Chinese or Japanese word stays whole.
            whole = has_word_times and len(word) <= 6 and any(map(is_cjk, word))
            for part in [chunk] if whole or chunk.isascii() else _characters_if_unspaced(chunk):
                begin, done = done, done + len(part)
                yield Piece(
                    part, first + length * begin // len(word), first + length * done // len(word), spaced
                )
                spaced = False
            position += len(chunk)


def _characters_if_unspaced(chunk: str) -> list[str]:
    return list(chunk) if any(map(is_unspaced, chunk)) else [chunk]


def _belongs_to(piece: Piece, part: Piece, opens_word: bool, width: int, max_pause: int) -> bool:
    if part.start - piece.end > max_pause and _is_spoken(piece.text) and _is_spoken(part.text):
        return False
    fits = len(piece.text) + part.space_before + len(part.text) <= width
    if part.space_before:
        return fits and (part.text[0] in "?!:;»%" or piece.text in ("«", "-", "–", "—"))
    last, first = piece.text[-1], part.text[0]
    if unicodedata.category(first).startswith("M"):
        return True
    if not (is_unspaced(last) or is_unspaced(first)):
        return fits or "-" not in (last, first)
    closes = unicodedata.category(first)[0] == "P" and unicodedata.category(first) not in _OPENING
    opens = unicodedata.category(last) in _OPENING
    counted = last.isdigit() and is_cjk(first)
    bound = closes or opens or counted or first in _NEVER_FIRST or last in _NEVER_LAST
    return fits and (bound or not opens_word)


def _is_spoken(text: str) -> bool:
    return any(map(str.isalnum, text))
