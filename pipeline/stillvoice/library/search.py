"""Finding words in the library: in what was said, and in titles, speakers' names and notes."""

import sqlite3
from collections.abc import Container, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from stillvoice.editing.text import joiner, line_of, span_at
from stillvoice.library import labels, text_index
from stillvoice.library.records import decode_segment, start_and_speaker
from stillvoice.library.spellings import spellings
from stillvoice.library.terms import locate, terms
from stillvoice.transcript import Segment
from stillvoice.transcript.speaker_names import name_key

MAX_QUERY_CHARACTERS = 500
SNIPPET_BEFORE = 24
SNIPPET_AFTER = 110
TEXT = "text"
#: Up to this many segments are compared with a query's last word in Python, not by the index.
_FEW = 16


@dataclass(frozen=True, slots=True)
class Hit:
    entry_id: int
    title: str
    #: When the matching word is spoken, the speaker first speaks, or the noted passage starts.
    start: float
    #: Plain text around the match.
    snippet: str
    #: What matched: "text", "title", "speaker" or "note".
    kind: str = TEXT
    #: Who says the matching text.
    speaker: str | None = None


class _Query:
    """Terms hold no ASCII punctuation, so quoting them leaves nothing of FTS5's query language."""

    def __init__(self, words: list[list[str]]) -> None:
        self.words, self.phrase = words, list(chain.from_iterable(words))
        self._unfinished = "*" if len(self.phrase[-1]) > 1 else ""
        self.exact = f'"{" ".join(self.phrase)}"{self._unfinished}'
        quoted = [f'"{" ".join(word)}"' for word in words]
        self.all_words, self.all_but_last = " ".join(quoted) + self._unfinished, " ".join(quoted[:-1])
        self.any_seam = " OR ".join(map(self._seam, range(1, len(self.phrase))))

    def _seam(self, cut: int) -> str:
        """The seam for a segment that ends after `cut` terms: a prefix, if the phrase ends within it."""
        last, rest = self.phrase[cut - 1], self.phrase[cut:]
        return f'"{text_index.seam(last, rest)}"' + "*" * (len(rest) <= text_index.SEAM_REACH)

    def rests_after(self, own: list[str]) -> list[list[str]]:
        """For each prefix of the phrase that these terms end with, the rest of the phrase."""
        cuts = range(1, min(len(own) + 1, len(self.phrase)))
        return [self.phrase[cut:] for cut in cuts if own[-cut:] == self.phrase[:cut]]

    def occurs(self, ending: list[str], own: list[str]) -> bool:
        return any(self.ends_in(ending, own[start:]) for start in range(len(own)))

    def ends_in(self, rest: list[str], following: list[str]) -> bool:
        if len(following) < len(rest) or following[: len(rest) - 1] != rest[:-1]:
            return False
        last = following[len(rest) - 1]
        return last.startswith(rest[-1]) if self._unfinished else last == rest[-1]


class _Match(NamedTuple):
    entry_id: int
    position: int
    #: The segment in which it starts, and those that it runs on into.
    rows: tuple[int, ...]
    #: The spelling that matched.
    query: _Query


def find(
    db: sqlite3.Connection, text: str, limit: int, within: Container[int] | None, speaker: str | None
) -> list[Hit]:
    """Labels, passages with the exact phrase, then those with all of its words; newest transcript first.

    With a `speaker`, only passages that they say.
    """
    spelt = (tuple(filter(None, map(_term_tuple, s.split()))) for s in spellings(text[:MAX_QUERY_CHARACTERS]))
    if not (queries := [_Query(list(map(list, words))) for words in dict.fromkeys(spelt) if words]):
        return []
    titles = dict(db.execute("SELECT id, title FROM entries"))
    wanted = {entry_id for entry_id in titles if within is None or entry_id in within}
    if speaker is not None:
        matches = _passages(db, queries, wanted & labels.spoken_in(db, speaker))
        own = islice((match for match in matches if _is_said_by(db, match, speaker)), limit)
        return [_hit(db, match, titles[match.entry_id]) for match in own]
    passages = list(islice(_passages(db, queries, wanted), limit))
    any_spelling = " OR ".join(f"({query.all_words})" for query in queries)
    labelled = (found for found in labels.matching(db, any_spelling) if found[0] in wanted)
    hits = []
    # Labels get at most half of the hits, unless there are too few passages to fill the rest.
    for entry_id, kind, row in islice(labelled, max((limit + 1) // 2, limit - len(passages))):
        start, label = labels.read(db, row)
        hits.append(Hit(entry_id, titles[entry_id], start, _snippet(label, _offset(label, *queries)), kind))
    return hits + [_hit(db, match, titles[match.entry_id]) for match in passages[: limit - len(hits)]]


def _term_tuple(word: str) -> tuple[str, ...]:
    return tuple(terms(word))


def _passages(db: sqlite3.Connection, queries: list[_Query], wanted: set[int]) -> Iterator[_Match]:
    homes = db.execute("SELECT id, shard FROM entries").fetchall()
    shards = sorted({shard for entry_id, shard in homes if entry_id in wanted}, reverse=True)

    # The last word is a prefix, which is slow in the index, so the other words are looked up first.
    @cache
    def holders(shard: int, query: _Query) -> list[tuple[int, int, int, str]]:
        return _inside(db, shard, query.all_but_last, with_terms=True, limit=_FEW + 1).fetchall()

    def inside(shard: int, query: _Query, expression: str, ending: list[str]) -> list[_Match]:
        if not query.all_but_last or len(holders(shard, query)) > _FEW:
            rows = _inside(db, shard, expression)
            return [_Match(entry_id, position, (row,), query) for entry_id, position, row in rows]
        return [
            _Match(entry_id, position, (row,), query)
            for entry_id, position, row, stored in holders(shard, query)
            if query.occurs(ending, text_index.own_terms(stored))
        ]

    def exact(shard: int) -> Iterator[_Match]:
        for query in queries:
            yield from inside(shard, query, query.exact, query.phrase)
            yield from _across(db, shard, query)

    def loose(shard: int) -> Iterator[_Match]:
        for query in queries:
            if len(query.words) > 1:
                yield from inside(shard, query, query.all_words, query.words[-1])

    seen = set()
    for matches in chain(map(exact, shards), map(loose, shards)):
        for match in sorted(matches, key=lambda match: (-match.entry_id, match.position)):
            if match.entry_id in wanted and match.rows[0] not in seen:
                seen.add(match.rows[0])
                yield match


def _inside(
    db: sqlite3.Connection, shard: int, expression: str, *, with_terms: bool = False, limit: int = -1
) -> sqlite3.Cursor:
    """Each matching segment's entry, position and id. Its terms cost a further read."""
    table = text_index.table_of(shard)
    return db.execute(
        f"SELECT entry, position, id{', terms' * with_terms} FROM {table} "
        f"CROSS JOIN segments ON id = {table}.rowid WHERE {table} MATCH ? LIMIT ?",
        (expression, limit),
    )


def _across(db: sqlite3.Connection, shard: int, query: _Query) -> Iterator[_Match]:
    """Matches that span segments. A seam holds only three terms, so the others are compared here."""
    if not query.any_seam:
        return
    table = text_index.table_of(shard)
    seamed = db.execute(f"SELECT rowid, terms FROM {table} WHERE {table} MATCH ?", (query.any_seam,))
    for row, stored in seamed.fetchall():
        for rest in query.rests_after(text_index.own_terms(stored)):
            places = db.execute("SELECT entry, position FROM segments WHERE id = ?", (row,))
            ((entry_id, position),) = places.fetchall()
            rows, following = [row], list[str]()
            with closing(text_index.neighbours(db, shard, entry_id, position, later=True)) as later:
                while len(following) < len(rest) and (neighbour := next(later, None)):
                    rows.append(neighbour[0])
                    following += neighbour[1]
            if query.ends_in(rest, following):
                yield _Match(entry_id, position, tuple(rows), query)


def _bodies(db: sqlite3.Connection, match: _Match) -> Iterator[str]:
    return (db.execute("SELECT body FROM segments WHERE id = ?", (row,)).fetchone()[0] for row in match.rows)


def _is_said_by(db: sqlite3.Connection, match: _Match, speaker: str) -> bool:
    names = (start_and_speaker(body)[1] for body in _bodies(db, match))
    return all(name_key(name or "") == name_key(speaker) for name in names)


def _hit(db: sqlite3.Connection, match: _Match, title: str) -> Hit:
    first, *others = map(decode_segment, _bodies(db, match))
    line = line_of(first)
    for more in map(line_of, others):
        line += joiner(line, more) + more
    offset = _offset(line, match.query)
    return Hit(match.entry_id, title, _moment(first, offset), _snippet(line, offset), TEXT, first.speaker)


def _offset(line: str, *queries: _Query) -> int:
    wanted = [*(query.phrase for query in queries), *(query.words[0] for query in queries)]
    return next((offset for phrase in wanted if (offset := locate(line, phrase)) is not None), 0)


def _moment(segment: Segment, offset: int) -> float:
    span = span_at(segment, offset)
    return span.word.start if span else segment.start


def _snippet(line: str, offset: int) -> str:
    first, last = max(0, offset - SNIPPET_BEFORE), offset + SNIPPET_AFTER
    if first and (space := line.find(" ", first - 1, offset)) >= 0:
        first = space + 1
    return ("…" if first else "") + line[first:last].strip() + ("…" if last < len(line) else "")
