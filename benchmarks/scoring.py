"""Scores of a transcript against its reference, computed alike for every system.

Each score is a `Tally`; add the tallies of a set's recordings and read `.rate`:

    total = Tally.sum(text_errors(r, transcribe(r.path).text) for r in load_set("clean", joined=True))
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import opencc
from numpy.typing import ArrayLike, NDArray
from rapidfuzz.distance import Levenshtein
from whisper_normalizer.basic import BasicTextNormalizer
from whisper_normalizer.english import EnglishTextNormalizer

from benchmarks.corpus import UNSPACED_LANGUAGES, Recording
from stillvoice.doubts import word_doubts
from stillvoice.transcript import Transcript, Word

# Errors come in runs, so the bootstrap draws stretches of the reference and not single words.
TEXT_BLOCK = 60
TIMING_BLOCK = 10
RESAMPLES = 5000
CLOSE_SECONDS = 0.1
DOUBTED_SHARE = 0.05
#: The kinds of error, and the edit of the reference that each is.
ERROR_KINDS = {"Dropped": "delete", "Wrong": "replace", "Added": "insert"}
#: The words that Whisper's English normaliser leaves out.
_FILLERS = re.compile(r"\b(?:hmm|mm|mhm|mmm|uh|um)\b", re.IGNORECASE)
#: Spellings of one word that the normaliser keeps apart.
_OK = re.compile(r"\bok\b", re.IGNORECASE)
_ALRIGHT = re.compile(r"\balright\b", re.IGNORECASE)


@dataclass(frozen=True)
class Tally:
    """A ratio kept block by block. Blocks follow the reference, so they pair up across systems."""

    amounts: NDArray[np.float64]
    sizes: NDArray[np.float64]

    @classmethod
    def of(cls, amounts: ArrayLike, sizes: ArrayLike = 1, block: int = 1) -> "Tally":
        values, counts = np.broadcast_arrays(np.array(amounts, float, ndmin=1), np.asarray(sizes, float))
        blocks = np.arange(len(values)) // block
        return cls(np.bincount(blocks, values).astype(float), np.bincount(blocks, counts).astype(float))

    @classmethod
    def sum(cls, tallies: Iterable["Tally"]) -> "Tally":
        parts = list(tallies)
        return cls(np.concatenate([t.amounts for t in parts]), np.concatenate([t.sizes for t in parts]))

    @property
    def amount(self) -> float:
        return float(self.amounts.sum())

    @property
    def size(self) -> float:
        return float(self.sizes.sum())

    @property
    def rate(self) -> float:
        return self.amount / self.size if self.size else math.nan


def paired_interval(first: Tally, second: Tally) -> tuple[float, float]:
    """The 95% bootstrap interval of `first.rate - second.rate`, drawing the same blocks for both."""
    if len(first.sizes) != len(second.sizes):
        raise ValueError("Paired tallies must come from the same recordings.")
    draws = np.random.default_rng(0).integers(len(first.sizes), size=(RESAMPLES, len(first.sizes)))
    rates = [t.amounts[draws].sum(1) / np.maximum(t.sizes[draws].sum(1), 1) for t in (first, second)]
    low, high = np.percentile(rates[0] - rates[1], [2.5, 97.5])
    return float(low), float(high)


def tokens(text: str, language: str | None) -> list[str]:
    """Whisper's normalisation: words, or characters for languages written without spaces."""
    if language == "en":
        text = _ALRIGHT.sub("all right", _OK.sub("okay", text.replace("’", "'")))
        return str(_normalizer(english=True)(text)).split()
    # Whisper's normaliser turns a combining mark into a space, which would cut Arabic words apart.
    text = "".join(c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Mn")
    if language == "zh":
        text = _to_simplified().convert(text)
    words = str(_normalizer(english=False)(text)).split()
    return list("".join(words)) if language in UNSPACED_LANGUAGES else words


def text_errors(recording: Recording, text: str, kind: str | None = None) -> Tally:
    """The word error rate, or the character error rate for Chinese and Japanese. `kind` counts only one."""
    reference = tokens(recording.text, recording.language)
    errors = np.zeros(max(1, len(reference)))
    for edit in Levenshtein.editops(reference, tokens(text, recording.language)):
        errors[min(edit.src_pos, len(errors) - 1)] += kind is None or edit.tag == ERROR_KINDS[kind]
    return Tally.of(errors, 1 if reference else 0, TEXT_BLOCK)


def verbatim_errors(recording: Recording, text: str) -> Tally:
    """The word error rate with fillers counted, as one word however they are spelt."""
    return text_errors(
        replace(recording, text=_FILLERS.sub("filler", recording.text)), _FILLERS.sub("filler", text)
    )


def edge_errors(recording: Recording, transcript: Transcript) -> Tally:
    """The mean distance in seconds of matched words' starts and ends from the reference's."""
    distances = _edge_distances(recording, transcript)
    return Tally.of(np.nansum(distances, 1), np.isfinite(distances).sum(1), TIMING_BLOCK)


def close_edges(recording: Recording, transcript: Transcript) -> Tally:
    """The share of matched words' starts and ends that lie within 100 ms of the reference's."""
    distances = _edge_distances(recording, transcript).round(6)
    return Tally.of((distances <= CLOSE_SECONDS).sum(1), np.isfinite(distances).sum(1), TIMING_BLOCK)


def language_hits(recording: Recording, transcript: Transcript) -> Tally:
    return Tally.of(transcript.language == recording.language)


def invented_words(transcript: Transcript) -> Tally:
    """Words written for a recording without speech. Not normalised: "[Music]" counts."""
    return Tally.of(len(transcript.text.split()))


def wrong_words(recording: Recording, transcript: Transcript) -> list[Word]:
    """The transcript's substituted and inserted words. A dropped word leaves nothing to point at."""
    words = words_of(transcript)
    written = tokens(transcript.text, recording.language)
    pieces = [(token, i) for i, word in enumerate(words) for token in tokens(word.word, recording.language)]
    # Normalisation reads across words ("twenty one" is "21"), so each token's words are found by aligning.
    owners: list[list[int]] = [[] for _ in written]
    for run in Levenshtein.opcodes(written, [token for token, _ in pieces]):
        for place, piece in zip(
            range(run.src_start, run.src_end), range(run.dest_start, run.dest_end), strict=False
        ):
            owners[place].append(pieces[piece][1])
    edits = Levenshtein.editops(tokens(recording.text, recording.language), written)
    wrong = {owner for edit in edits if edit.tag != "delete" for owner in owners[edit.dest_pos]}
    return [words[index] for index in sorted(wrong)]


def doubted_errors(
    recording: Recording, transcript: Transcript, ranked: Sequence[Word] | None = None
) -> Tally:
    """The share of wrong words that the recording's 5% most doubtful words hold."""
    if ranked is None:
        doubts = [pair for segment in transcript.segments for pair in word_doubts(segment)]
        ranked = [word for _, word in sorted(doubts, key=lambda pair: -pair[0])]
    doubted = set(ranked[: round(DOUBTED_SHARE * len(words_of(transcript)))])
    wrong = wrong_words(recording, transcript)
    return Tally.of(sum(word in doubted for word in wrong), len(wrong))


def words_of(transcript: Transcript) -> list[Word]:
    return [word for segment in transcript.segments for word in segment.words]


def _edge_distances(recording: Recording, transcript: Transcript) -> NDArray[np.float64]:
    """A row for each reference word: the errors of its start and end, or NaN if it wasn't written."""
    reference, written = recording.timed_words(), words_of(transcript)
    distances = np.full((len(reference), 2), np.nan)
    for run in Levenshtein.opcodes(_spellings(reference), _spellings(written)):
        if run.tag == "equal":
            for index, word in enumerate(written[run.dest_start : run.dest_end], run.src_start):
                distances[index] = word.start - reference[index].start, word.end - reference[index].end
    return np.abs(distances)


def _spellings(words: Sequence[Word]) -> list[str]:
    return ["".join(filter(str.isalnum, word.word.casefold())) for word in words]


@cache
def _normalizer(*, english: bool) -> Any:
    return EnglishTextNormalizer() if english else BasicTextNormalizer()


@cache
def _to_simplified() -> Any:
    return opencc.OpenCC("t2s")
