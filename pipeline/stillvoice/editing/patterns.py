"""What counts as a match for the words that somebody looks for."""

import unicodedata
from collections.abc import Iterable

import regex

from stillvoice.text.scripts import UNSPACED_SCRIPTS, is_unspaced
from stillvoice.text.spacing import controls_as_spaces

_HYPHENS = r"\-‐‑–"
#: Between the words of a name: "Anne Marie", "Anne-Marie", "anne_marie", "anne.marie".
GAP = rf"(?:[{_HYPHENS}]?\s+|[{_HYPHENS}_.])"
LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED_SCRIPTS}]]"
_WORD_BREAK = regex.compile(rf"(?<=\S)(?:\s+|(?<=\w)[{_HYPHENS}_](?=\w))(?=\S)")
#: Korean writes these onto a name, as English does "'s".
_KOREAN_ENDING = (
    r"(?:이|씨|님)?(?:에게서|한테서|에게|한테|께서|께|이랑|랑|하고|처럼|보다|까지|부터|입니다|이에요|예요|이다|"
    r"이라고|라고|으로|[이가은는을를의와과아야로])?[은는도만]?"
)
#: Where words meet in "InterviewLaura" and "LauraNotes", but not in "MacDonald".
_HUMP_BEFORE, _HUMP_AFTER = r"(?-i:(?<=\p{Ll}{3})(?=\p{Lu}))", r"(?-i:(?<=\p{Ll})(?=\p{Lu}))"
#: With fewer letters it may be part of a code, as "B" is of "B2".
_LETTERS_OF_A_WORD = 3


def search_pattern(text: str, *, match_case: bool = False, whole_words: bool = False) -> regex.Pattern[str]:
    """A pattern for `text` taken literally, except that straight and curly apostrophes are alike."""
    if whole_words and text.strip():
        return words_pattern([text], match_case=match_case)
    words = regex.split(r"(?<=\S) (?=\S)", controls_as_spaces(text))
    return _compiled("[ \n]".join(map(_literal, words)), match_case)


def words_pattern(
    phrases: Iterable[str], *, match_case: bool = False, run_together: bool = False
) -> regex.Pattern[str]:
    """For any of the phrases as whole words. The group `nK` is the one at index K; the longest is preferred.

    With `run_together`, words may also meet as they do in the names of files.
    """
    longest_first = sorted(enumerate(phrases), key=lambda numbered: -len(numbered[1]))
    groups = (f"(?P<n{number}>{_whole(phrase, run_together)})" for number, phrase in longest_first)
    return _compiled("|".join(groups), match_case)


def words_of(phrase: str) -> list[str]:
    return _WORD_BREAK.split(unicodedata.normalize("NFC", controls_as_spaces(phrase)).strip())


def _whole(phrase: str, run_together: bool) -> str:
    words = words_of(phrase)
    text, pattern = " ".join(words), ""
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if following and len(word) > 1 and word.endswith("."):
            pattern += _literal(word[:-1]) + r"\.?"
        else:
            # A line or a segment may end between any two characters of a script without spaces.
            pattern += regex.sub(
                rf"(?<=[{UNSPACED_SCRIPTS}])(?=[{UNSPACED_SCRIPTS}])", r"\\s?", _literal(word)
            )
        if following:
            is_optional = run_together or is_unspaced(word[-1]) or is_unspaced(following[0])
            pattern += GAP + "?" * is_optional
    if before := _neighbour(text[0], text):
        pattern = f"(?:(?<!{before})|{_HUMP_BEFORE}){pattern}" if run_together else f"(?<!{before}){pattern}"
    if after := _neighbour(text[-1], text):
        ending = _KOREAN_ENDING * bool(regex.match(r"\p{Hangul}", text[-1]))
        # "Don" is no part of "don't".
        pattern += f"(?={ending}(?!{after}|['’]t(?!{LETTER})){f'|{_HUMP_AFTER}' * run_together})"
    return pattern


def _neighbour(edge: str, text: str) -> str:
    """The class of the characters that would make this edge of the text the middle of a word."""
    if edge.isdigit() or (regex.match(LETTER, edge, regex.V1) and len(text) < _LETTERS_OF_A_WORD):
        return rf"[{LETTER}\p{{N}}]"
    return LETTER if regex.match(LETTER, edge, regex.V1) else ""


def _literal(text: str) -> str:
    """An accent may be stored with its letter or after it, and macOS does the latter in names of files."""

    def forms(character: str) -> str:
        apart = unicodedata.normalize("NFD", character)
        if character in "'’":
            return "['’]"
        return regex.escape(character) if apart == character else f"(?:{character}|{regex.escape(apart)})"

    return "".join(map(forms, unicodedata.normalize("NFC", text)))


def _compiled(pattern: str, match_case: bool) -> regex.Pattern[str]:
    # Version 1 also folds "ß" to "ss".
    return regex.compile(pattern, regex.V1 | (0 if match_case else regex.IGNORECASE))
