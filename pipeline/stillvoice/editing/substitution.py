"""What is replaced with what, and how the new words fit each place: their letter case and possessive."""

from collections.abc import Sequence

import regex

from stillvoice.editing.patterns import words_of, words_pattern
from stillvoice.errors import OptionError
from stillvoice.text.sentences import ends_sentence
from stillvoice.text.spacing import one_line
from stillvoice_models.base.phrases import phrase

MAX_CHARACTERS = 500
MAX_SPELLINGS = 200
#: No more than this is read of the text before a match.
_REACH = 200
_BARE_APOSTROPHE = regex.compile(r"['’](?!\w)")
_OPEN_QUOTE = regex.compile(r"(?<!\w)['‘](?=\w|$)(?:[^'’]|['’]\w)*$")
_OPENING_MARKS = " \"'“‘„«¿¡([-–—"


class Substitution:
    """Of a name as whole words, and of the other spellings of it that somebody has accepted."""

    def __init__(self, old: str, new: str, also: Sequence[str] = (), *, match_case: bool = False) -> None:
        self.old, self.new = one_line(old), one_line(new)
        self.spellings = list(dict.fromkeys([self.old, *map(one_line, also)]))
        if not all(any(map(str.isalnum, spelling)) for spelling in self.spellings):
            raise OptionError(phrase("There is no word to look for; give the name that is to be replaced."))
        if not self.new:
            raise OptionError(phrase("The replacement is blank; give a pseudonym, or a mark such as [name]."))
        if max(map(len, [self.new, *self.spellings])) > MAX_CHARACTERS:
            raise OptionError(
                phrase(
                    "A name or its replacement holds {limit} characters; shorten it.", limit=MAX_CHARACTERS
                )
            )
        if len(also) > MAX_SPELLINGS:
            raise OptionError(
                phrase("Up to {limit} other spellings are replaced at once; give fewer.", limit=MAX_SPELLINGS)
            )
        self.in_speech = words_pattern(self.spellings, match_case=match_case)
        #: For all that was typed or taken from the name of a file.
        self.in_labels = words_pattern(self.spellings, match_case=match_case, run_together=True)
        self._pairs = {f"n{n}": self._pair(spelling) for n, spelling in enumerate(self.spellings)}

    def edit(self, match: regex.Match[str]) -> tuple[int, str]:
        """Where the replaced characters end, and what takes their place."""
        return fitted(match, *self._pairs[match.lastgroup or ""])

    def pseudonym(self, match: regex.Match[str]) -> str:
        """As it was typed."""
        return self._pairs[match.lastgroup or ""][1]

    def replace(self, label: str, matches: Sequence[regex.Match[str]] | None = None) -> str:
        """All the matches in a label, or only these."""
        for match in reversed(list(self.in_labels.finditer(label)) if matches is None else matches):
            end, text = self.edit(match)
            label = label[: match.start()] + text + label[end:]
        return label

    def _pair(self, spelling: str) -> tuple[str, str]:
        """A surname alone gets the pseudonym's surname, and the genitive "Lauras" keeps its ending."""
        from rapidfuzz.distance import Levenshtein

        old, new, found = words_of(self.old.casefold()), words_of(self.new), spelling.casefold()
        if spelling == self.old:
            return spelling, self.new
        model, text = " ".join(old), self.new
        if len(words_of(spelling)) == 1 and len(old) > 1:
            nearest = min([model, *old], key=lambda word: Levenshtein.distance(word, found))
            # "Participant 1" has no surname.
            if nearest != model and len(old) == len(new) and all(w.istitle() for w in new):
                text = new[old.index(nearest)]
            model = nearest
        text += "s" * (found == f"{model}s" and not text.endswith("s"))
        return (spelling.lower() if self.old.islower() else spelling), text


def fitted(match: regex.Match[str], old: str, new: str) -> tuple[int, str]:
    """Where the replaced characters end, and `new` as it is written there. Both words are as typed."""
    found, end = match[0], match.end()
    if old.casefold() == new.casefold() or not new:  # Somebody is correcting just the case.
        return end, new
    before = match.string[max(0, match.start() - _REACH) : match.start()].rpartition("\0")[2]
    text = _in_case_of(found, old, new)
    if found[:1].isupper() and text.split(" ")[0].islower() and _opens_sentence(before, found):
        text = _capitalised(text)
    if (joint := regex.search(r"(?<=\w)[_.](?=\w)", found)) and joint[0] not in old:
        text = text.replace(" ", joint[0])
    is_possessive = found[-1:] in "sxzSXZ" and _BARE_APOSTROPHE.match(match.string, end)
    if is_possessive and text[-1] not in "sxzSXZ" and not _OPEN_QUOTE.search(before):
        return end + 1, text + match.string[end] + ("S" if found.isupper() else "s")
    return end, text


def _in_case_of(found: str, old: str, new: str) -> str:
    """It differs from `new` as `found` differs from `old`. A code such as "P1" keeps its capitals."""
    is_code = any(map(str.isdigit, new)) and new.isupper()
    if found.isupper() and not old.isupper() and len(found) > 1:
        return new.upper()
    if found.islower() and not old.islower():
        return new if is_code or (new.isupper() and not old.isupper()) else new.lower()
    if found[:1].isupper() and not found.isupper():
        words = new.split(" ")
        if old.isupper() and new.isupper() and not is_code:
            return new.title()
        if old.islower() and new.islower():
            count = len(words) if found.istitle() and len(words) == len(words_of(found)) else 1
            return " ".join([*map(_capitalised, words[:count]), *words[count:]])
    return new


def _capitalised(text: str) -> str:
    return text[:1].title() + text[1:]


def _opens_sentence(before: str, found: str) -> bool:
    before = before.replace("\n", " ").rstrip(_OPENING_MARKS)
    return not before or ends_sentence(before, found)
