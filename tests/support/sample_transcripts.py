"""Transcripts built by hand or by Hypothesis, for the tests of exports."""

import re

from hypothesis import strategies as st

from stillvoice.transcript import Notice, Segment, Transcript, Word


def spoken(text, start=0.0, pace=0.35, **fields):
    """A segment whose words follow each other evenly. Bars mark the words of a script without spaces."""
    tokens = text.split("|") if "|" in text else re.findall(r"\s*\S+", f" {text}")
    words = tuple(
        Word(token, round(start + index * pace, 3), round(start + (index + 1) * pace, 3), 0.9)
        for index, token in enumerate(tokens)
    )
    return Segment(start, words[-1].end, "".join(tokens), words, **fields)


def transcript_of(*segments, **fields):
    return Transcript(segments, **fields)


INTERVIEW = transcript_of(
    spoken("So, what did you find?", 0.5, speaker="Šimon", language="en"),
    spoken(
        "A map of London.", 3.0, speaker="田中", language="en", flags=("low_confidence",), avg_logprob=-1.25
    ),
    spoken(
        "今日は|いい|天気です。", 8.0, speaker="田中", language="ja", no_speech_prob=0.125, temperature=0.2
    ),
    language="en",
    language_probability=0.97,
    duration=20.0,
    model="tiny",
    device="cpu",
    notices=(Notice("missed_speech", "Speech may be missing at 0:12.", 12.0, 14.5),),
)

_TOKENS = st.sampled_from(
    [
        " the",
        " and",
        " recording",
        " Yes.",
        " so,",
        " unbelievable",
        " well",
        "-known",
        " 42",
        " ?",
        "今日",
        "は",
        "。",
    ]
)
#: They look like a speaker's name at the head of a cue.
_BEFORE_COLONS = st.sampled_from([" said:", " Note:", " WARNING:"])
#: Markup, control characters and lone surrogates included.
ANY_TEXT = st.lists(
    st.text(st.characters(exclude_categories=()), max_size=4)
    | st.sampled_from(
        ["<i>", "&amp;", "-->", "\n\n", "\r", "=", " ", '"', "\t", "**", "[a](b)", "`", "\\", "1"]
    ),
    max_size=6,
).map("".join)


@st.composite
def orderly_transcripts(draw, colons=False):
    """As the engine gives them: words in order, none overlapping."""
    clock, segments, tokens = 0, [], _TOKENS | _BEFORE_COLONS if colons else _TOKENS
    for _ in range(draw(st.integers(0, 6))):
        words = []
        for token in draw(st.lists(tokens, min_size=1, max_size=25)):
            start = clock + draw(st.sampled_from([0, 0, 0, 0, 40, 300, 900, 4000]))
            clock = start + draw(st.integers(200, 900))
            words.append(Word(token, start / 1000, clock / 1000, 0.5))
        text, speaker = "".join(word.word for word in words), draw(st.sampled_from([None, None, "Ann"]))
        segments.append(Segment(words[0].start, words[-1].end, text, tuple(words), speaker=speaker))
    return Transcript(tuple(segments), duration=clock / 1000)


@st.composite
def unruly_transcripts(draw):
    """Any text at any times, with words that may be missing or disagree with it."""
    times, segments = st.floats(-1, 30) | st.just(0.0), []
    for start in sorted(draw(st.lists(times, max_size=5))):
        words = tuple(
            draw(st.lists(st.builds(Word, ANY_TEXT | _TOKENS | _BEFORE_COLONS, times, times), max_size=6))
        )
        text = draw(st.just("".join(word.word for word in words)) | ANY_TEXT)
        language = draw(st.sampled_from([None, "en", "ja", "ar", "?"]))
        segments.append(Segment(start, draw(times), text, words, language=language))
    return Transcript(tuple(segments), duration=draw(times))
