"""Where a sentence or a clause ends. Segments, paragraphs, cues and captions all ask here."""

from enum import Enum, auto

import regex

from stillvoice.text import abbreviations

_CLOSERS = "\"'’”»«“‹›)]}）］｝」』】》〉〕 \u00a0\u202f\u200e\u200f"
#: Unicode's list lacks the ellipsis, and the marks of Tibetan and Greek.
_FINAL_MARK = regex.compile(r"[\p{Sentence_Terminal}…།\u037e]")
#: How Greek's question mark and Armenian's full stop are typed.
_TYPED_MARKS = {"el": ";", "hy": ":"}
_CLAUSE_MARKS = tuple(",;:—–，、；：،؛՝፣")
#: French sets these apart, so they come as words of their own.
_LATE_MARK = regex.compile(r"\s*(?:[?!,;:]|[»”)\]」』]\W*?(?:\s|$))")
_LAST_WORD = regex.compile(r"(?r)(?:(?P<before>[^\s(]+)\s+)?[^\w\s]*(?P<stem>(?<![\w'’])\w[\w.'’-]*)\.$")
_FIRST_WORD = regex.compile(r"\W*(?P<stem>\w*)(?P<stop>\.?)")
_INITIALS = regex.compile(r"(?:\p{Lu}\.-?)*\p{Lu}")
_ORDINAL = regex.compile(r"(?:\d\d?\.-?)?\d{1,3}|[IVX]{1,5}")
#: A silence of this many seconds settles a doubtful full stop.
_SETTLING_PAUSE = 0.4
#: No more than this is read of the texts on either side.
_REACH = 48


class _Stop(Enum):
    FINAL = auto()
    #: An initial or an ordinal, unless what follows says otherwise.
    DOUBTFUL = auto()
    BINDING = auto()


def ends_sentence(text: str, following: str = "", language: str | None = None, pause: float = 0.0) -> bool:
    """Whether one ends between two texts, with `pause` seconds of silence there.

    The last two words of `text` count, and the first of `following`.
    """
    if not has_final_mark(text, language) or _LATE_MARK.match(following):
        return False
    word = _first_word(following)["stem"]
    # Georgian has only small letters.
    if word.islower() and word[0].title() != word[0] and word[0].isalpha():
        return False
    stop = _stop(text, following, language)
    return stop is _Stop.FINAL or (stop is _Stop.DOUBTFUL and pause >= _SETTLING_PAUSE)


def has_final_mark(text: str, language: str | None = None) -> bool:
    """Whether it ends in a mark that can end a sentence."""
    last = text.rstrip(_CLOSERS)[-1:]
    return not last.isalnum() and (bool(_FINAL_MARK.match(last)) or last == _TYPED_MARKS.get(language or ""))


def ends_clause(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith(_CLAUSE_MARKS)


def leads_on(text: str, following: str, language: str | None) -> bool:
    """Whether it ends in a title, an initial, an ordinal or the like, which belongs with the next word."""
    return _stop(text, following, language) is not _Stop.FINAL


def _first_word(text: str) -> regex.Match[str]:
    match = _FIRST_WORD.match(text[:_REACH])
    assert match
    return match


def _stop(text: str, following: str, language: str | None) -> _Stop:
    text = text[-_REACH:].rstrip()
    if not text.endswith(".") or not (last := _LAST_WORD.match(text)):
        return _Stop.FINAL
    stem, before, first = last["stem"], (last["before"] or "").lower(), _first_word(following)
    word, after = stem.lower(), first["stem"].lower()
    before_initial = len(after) == 1 and after.isalpha() and bool(first["stop"])
    # In capitals, "MS." and "HR." are something else.
    is_listed = word in abbreviations.LEADING.of(language) and not (stem.isupper() and stem.isalpha())
    if (
        is_listed
        or (before.endswith(".") and before + word in abbreviations.LEADING.of(language))
        or (first["stop"] and f"{word}.{after}" in abbreviations.LEADING.of(language))
        or (len(stem) == 1 and stem.isalpha() and before_initial)
        or (after[:1].isdigit() and word in abbreviations.BEFORE_NUMBERS.of(language))
    ):
        return _Stop.BINDING
    if first["stem"][:1].isupper() and not before_initial and after in abbreviations.OPENERS.of(language):
        return _Stop.FINAL
    if word in abbreviations.BESIDE_NAMES.of(language) and (stem[0].isupper() or word in ("dr", "г", "м")):
        return _Stop.BINDING
    if _ORDINAL.fullmatch(stem):
        if before in abbreviations.BEFORE_ORDINALS.of(language) and after:
            return _Stop.BINDING
        if after in abbreviations.AFTER_ORDINALS.of(language):
            return _Stop.BINDING
        if language in abbreviations.DOTTED_ORDINALS and after:
            return _Stop.DOUBTFUL
    is_initial = _INITIALS.fullmatch(stem) and (stem != "I" or before.endswith("."))
    return _Stop.DOUBTFUL if is_initial else _Stop.FINAL
