"""Glossary terms as a tree of tokens, for a search that favours them. It knows no model."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

#: In characters. Longer tokens are rare, and shorter ones can spell the same.
_LONGEST_PIECE = 20


class Branch(NamedTuple):
    token: int
    #: What has been spelt once the token is written.
    prefix: str
    #: The highest of any term that starts so.
    bonus: float


class TermTree:
    """A node is the start of a term, so every way to cut a term into tokens leads to it. The root is "".

    `bonuses` has each term, spelt in the characters of the pieces. `tokens` gives each piece's token.
    """

    def __init__(self, bonuses: Mapping[str, float], tokens: Mapping[str, int]) -> None:
        self.bonuses = bonuses
        self._tokens = tokens
        self._longer: dict[str, list[str]] = defaultdict(list)
        self._highest: dict[str, float] = {}
        for term in sorted(bonuses, key=bonuses.__getitem__, reverse=True):
            for length in range(len(term)):
                if (prefix := term[: length + 1]) not in self._highest:
                    self._highest[prefix] = bonuses[term]
                    self._longer[term[:length]].append(prefix)
        self._branches: dict[str, list[Branch]] = {}

    def branches(self, prefix: str) -> list[Branch]:
        """The tokens that go on from `prefix` towards some term."""
        if prefix not in self._branches:
            level, found = [prefix], []
            for _ in range(_LONGEST_PIECE):
                level = [longer for start in level for longer in self._longer.get(start, ())]
                found += [(self._tokens.get(longer[len(prefix) :]), longer) for longer in level]
            self._branches[prefix] = [
                Branch(token, longer, self._highest[longer]) for token, longer in found if token is not None
            ]
        return self._branches[prefix]
