"""The synthesised clips in tests/clips, their texts, and a word error rate to judge transcripts by."""

import functools
import json
import re
from pathlib import Path

import jiwer
import numpy as np

from stillvoice.audio import SAMPLE
from stillvoice.audio.reading import open_audio
from tests.clips.scripts import NUMBERS

FOLDER = Path(__file__).parents[1] / "clips"
CLIPS = json.loads((FOLDER / "clips.json").read_text(encoding="utf-8"))


def clip_path(name):
    shipped = SAMPLE.with_stem(name)
    return shipped if shipped.exists() else FOLDER / f"{name}.opus"


@functools.cache
def _decoded(name):
    return np.concatenate(list(open_audio(clip_path(name)).blocks()))


def clip_samples(name):
    """Float32 mono at 16 kHz; a copy that the caller may change."""
    return _decoded(name).copy()


def clip_text(name):
    return CLIPS[name]["text"]


def clip_sentences(name):
    """Each sentence as a dict of `text`, `start` and `end`."""
    return CLIPS[name]["sentences"]


def clip_keywords(name):
    """The word that marks each sentence of `numbered` and `nonstop`, or the names in `names`."""
    return CLIPS[name]["keywords"]


def plain_words(text):
    """Lower-case words, with small numbers spelt out. Each Chinese or Japanese character is a word."""
    spelt = {str(number): word for number, word in enumerate(NUMBERS, 1)}
    spaced = re.sub(r"([\u3040-\u30ff\u3400-\u9fff])", r" \1 ", re.sub("['’]", "", text.lower()))
    return [spelt.get(word, word) for word in re.findall(r"\w+", spaced)]


def word_error_rate(reference, text):
    """A fraction: 0.0 is a perfect match, ignoring case and punctuation."""
    return jiwer.wer(" ".join(plain_words(reference)), " ".join(plain_words(text)))
