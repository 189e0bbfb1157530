"""Lets a glossary term take the place of words that sound like it.

A bonus on each token would also write the first half of a term, and with a long glossary it would bend most
words. So terms that look like the next words are tried on the side, and one is taken only whole, if the
model finds it nearly as likely.
"""

import heapq
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from stillvoice.recognizers.parakeet.transducer import Choice, Token, Transducer
from stillvoice.recognizers.parakeet.vocabulary import Vocabulary
from stillvoice.text.term_tree import Branch, TermTree
from stillvoice.words.segments import letters

#: The log probability that a term may give up for each letter. A short one sounds like too many words.
_BONUS_A_LETTER = 2.0
_LETTERS_WITHOUT_BONUS = 2.5
_LEAST_BONUS = 1.0
_MOST_BONUS = 15.0
#: The share of its letters that a term must have in common with the words that it replaces.
_LEAST_LIKENESS = 0.6
#: The share of its bonus that a term keeps if it only adds an ending, as "Roberta" does to "Robert".
_ENDING_SHARE = 0.8
#: The model may hear a term as this many words more than it has.
_EXTRA_WORDS = 2
#: The steps that may be spent on one word, beyond those that spell the longest term.
_SPARE_STEPS = 16


class Attempt(NamedTuple):
    #: The log probability that it has given up by not writing the best token each time.
    cost: float
    spelling: str
    tokens: tuple[Token, ...]
    following: Choice | None


class _Word(NamedTuple):
    """One that the search would write without a glossary."""

    middle_frame: float
    letters: str
    punctuation: list[Token]


class Booster:
    def __init__(self, vocabulary: Vocabulary, glossary: Iterable[str]) -> None:
        self._vocabulary = vocabulary
        self._terms = vocabulary.spellings(glossary)
        self._spellings = list(self._terms)
        self._letters = [letters(term) for term in self._terms.values()]
        self._most_words = max((term.count(" ") for term in self._terms), default=0) + _EXTRA_WORDS

    def heard_term(self, transducer: Transducer, start: Choice) -> Attempt | None:
        """The term that is spoken from `start` on, if any, with the glossary's own text."""
        pieces = self._vocabulary.pieces
        if not pieces[start.best].startswith(" "):
            return None
        words = list(islice(self._best_words(transducer, start), self._most_words))
        tree = TermTree(self._lookalikes(words), self._vocabulary.tokens)
        best, best_margin = None, 0.0
        for attempt in _whole_terms(transducer, start, tree):
            following = pieces[attempt.following.best] if attempt.following else " "
            if following[:1].isalnum():
                continue  # The word goes on.
            # All that it would take the place of, so that it swallows no other word.
            end = attempt.following.frame if attempt.following else float("inf")
            replaced = [words[0], *(word for word in words[1:] if word.middle_frame < end)]
            term = letters(self._terms[attempt.spelling])
            heard = "".join(word.letters for word in replaced)
            likeness = Indel.normalized_similarity(term, heard)
            share = _ENDING_SHARE if term != heard and term.startswith(heard) else 1
            margin = share * _bonus(term, likeness) - attempt.cost
            if likeness >= _LEAST_LIKENESS and margin > best_margin:
                # Its last token may have taken the frame of a comma.
                lost = following.startswith(" ") and attempt.spelling[-1].isalnum()
                tokens = (*self._as_listed(attempt), *(replaced[-1].punctuation if lost else ()))
                best, best_margin = attempt._replace(tokens=tokens), margin
        return best

    def _best_words(self, transducer: Transducer, start: Choice) -> Iterator[_Word]:
        pieces = self._vocabulary.pieces
        choice: Choice | None = start
        tokens: list[Token] = []
        while choice:
            tokens.append(choice.written(choice.best, pieces[choice.best]))
            choice = transducer.after(choice, choice.best)
            if not choice or pieces[choice.best].startswith(" "):
                last = max((place for place, token in enumerate(tokens) if letters(token.text)), default=0)
                text = letters("".join(token.text for token in tokens))
                yield _Word((tokens[0].frame + tokens[last].frame) / 2, text, tokens[last + 1 :])
                tokens = []

    def _lookalikes(self, words: list[_Word]) -> dict[str, float]:
        """The bonus of each spelling that resembles the first of the words, or the first few."""
        bonuses: dict[str, float] = {}
        text = ""
        for word in words:
            text += word.letters
            for term, likeness, place in process.extract(
                text,
                self._letters,
                scorer=Indel.normalized_similarity,
                score_cutoff=_LEAST_LIKENESS,
                limit=None,
            ):
                spelling = self._spellings[place]
                bonuses[spelling] = max(bonuses.get(spelling, 0), _bonus(term, likeness))
        return bonuses

    def _as_listed(self, attempt: Attempt) -> list[Token]:
        listed = iter(self._terms[attempt.spelling])
        return [token._replace(text="".join(islice(listed, len(token.text)))) for token in attempt.tokens]


def _bonus(term: str, likeness: float) -> float:
    return likeness * min(
        _MOST_BONUS, max(_LEAST_BONUS, _BONUS_A_LETTER * (len(term) - _LETTERS_WITHOUT_BONUS))
    )


def _whole_terms(transducer: Transducer, start: Choice, tree: TermTree) -> Iterator[Attempt]:
    """A best-first search, which leaves a branch once it costs more than its bonus."""
    attempt = Attempt(0.0, "", (), start)
    waiting: list[tuple[float, int, Branch, Attempt, Choice]] = []
    for step in range(_SPARE_STEPS + max(map(len, tree.bonuses), default=0)):
        if choice := attempt.following:
            for branch in tree.branches(attempt.spelling):
                cost = attempt.cost + float(choice.logprobs[choice.best] - choice.logprobs[branch.token])
                if cost < branch.bonus:
                    heapq.heappush(waiting, (cost, step, branch, attempt, choice))
        if not waiting:
            return
        cost, _, (token, spelling, _), before, choice = heapq.heappop(waiting)
        written = choice.written(token, spelling[len(before.spelling) :])
        attempt = Attempt(cost, spelling, (*before.tokens, written), transducer.after(choice, token))
        if spelling in tree.bonuses:
            yield attempt
