"""The search, against transcripts that are made up and so have exactly known times."""

import random
import threading
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice import Cancelled, OptionError, Segment, Transcript
from stillvoice.retiming import retime
from stillvoice_models.base.progress import Monitor
from tests.support.sample_transcripts import spoken


def talk(seed, count=45, letters="abcdefghijklm"):
    chance, segments, clock = random.Random(seed), [], 5.0
    for _ in range(count):
        words = (
            "".join(chance.choices(letters, k=chance.randint(2, 7))) for _ in range(chance.randint(3, 11))
        )
        segments.append(spoken(" ".join(words), clock, 0.3))
        clock = segments[-1].end + chance.choice([0.4, 0.6, 1, 1.5, 2.5, 4])
    return Transcript(tuple(segments), duration=clock + 5)


HEARD = talk(1)
CUES = [Segment(segment.start, segment.end + 0.2, segment.text) for segment in HEARD.segments]
TRANSLATED = [
    replace(cue, text=other.text)
    for cue, other in zip(CUES, talk(2, letters="nopqrstuvw").segments, strict=True)
]


def moved(cues, offset, rate=1.0):
    return [replace(cue, start=cue.start * rate + offset, end=cue.end * rate + offset) for cue in cues]


def retimed(cues, heard=HEARD):
    return retime(Transcript(tuple(cues)), heard)


def assert_in_time(found, right):
    assert [cue.text for cue in found] == [cue.text for cue in right]
    edges = [edge for cue in right for edge in (cue.start, cue.end)]
    assert [edge for cue in found for edge in (cue.start, cue.end)] == pytest.approx(edges, abs=0.2)


@pytest.mark.parametrize(
    ("cues", "offset", "rate"),
    [(CUES, -4, 1), (CUES, 3600, 25 / 23.976), (CUES, 2, 1.11), (TRANSLATED, 31.4, 24 / 25)],
    ids=["early", "an hour late", "any rate", "another language"],
)
def test_offsets_and_drift(cues, offset, rate):
    assert_in_time(retimed(moved(cues, offset, rate)).segments, cues)


@pytest.mark.parametrize("cues", [CUES, TRANSLATED], ids=["as spoken", "another language"])
def test_a_scene_added_and_a_scene_cut(cues):
    added = cues[22].start - cues[14].start
    gone = moved(talk(3, 4).segments, cues[32].start - added - 5)
    later = gone[-1].end + 1 - cues[32].start
    result = retimed([*cues[:14], *moved(cues[22:32], -added), *gone, *moved(cues[32:], later)])
    assert_in_time(result.segments[:24] + result.segments[28:], [*cues[:14], *cues[22:]])
    assert [cue.text for cue in result.segments[24:28]] == [cue.text for cue in gone]
    assert all(a.start < a.end <= b.start for a, b in pairwise(result.segments))
    assert "lacks the scene of" in result.notices[-1].message and "jumped at" in result.notices[0].message


def test_cues_without_speech_move_with_their_neighbours_and_the_files_order_stays():
    right = [*CUES, Segment(1, 3, " [phone rings]"), Segment(CUES[40].end, CUES[40].end + 0.2, " ♪")]
    wrong = [moved([cue], 9 if cue.start < CUES[20].start else 2)[0] for cue in right]
    del right[18:20], wrong[18:20]
    assert_in_time(retimed(wrong).segments, right)


def test_a_stretch_that_was_not_heard_is_pointed_out():
    result = retimed(moved(CUES, 3), replace(HEARD, segments=HEARD.segments[:30]))
    assert_in_time(result.segments, CUES)
    assert "15 cues from" in result.notices[-1].message


def test_subtitles_in_time_are_left_exactly_alone():
    result = retimed(CUES)
    assert [cue.start for cue in result.segments] == [round(cue.start, 3) for cue in CUES]
    assert [notice.message for notice in result.notices] == ["The subtitles were in time already."]


def test_words_move_with_their_cue():
    late = [spoken(segment.text.strip(), segment.start + 10, 0.3) for segment in HEARD.segments]
    assert retimed(late).segments[9].words[2].start == pytest.approx(
        HEARD.segments[9].words[2].start, abs=0.1
    )


def test_a_whole_films_subtitles_fit_an_excerpt():
    start = HEARD.segments[20].start - 0.3
    excerpt = [spoken(segment.text.strip(), segment.start - start, 0.3) for segment in HEARD.segments[20:26]]
    result = retimed(CUES, Transcript(tuple(excerpt), duration=excerpt[-1].end))
    assert_in_time(result.segments[20:], moved(CUES[20:], -start))
    assert result.segments[19].end <= result.segments[20].start


@pytest.mark.parametrize(
    "cues",
    [talk(4).segments, talk(5, letters="xyz").segments, [*CUES[:8], *moved(talk(6).segments, CUES[8].start)]],
    ids=["another talk", "in another language", "another episode with the same opening"],
)
def test_subtitles_of_something_else_are_refused(cues):
    with pytest.raises(OptionError, match="fit neither"):
        retimed(cues)


def test_a_slip_in_one_cues_hours_spoils_no_other():
    slipped = [replace(CUES[0], end=90_000), *CUES[1:], *moved(CUES[:1], 300_000)]
    assert_in_time(retimed(moved(slipped, 5)).segments[1:-1], CUES[1:])
    with pytest.raises(OptionError, match="differ in length by hours"):
        retimed([*CUES, *moved(CUES, 900_000)])


def test_nothing_to_match_is_explained():
    with pytest.raises(OptionError, match="No cue of the subtitles has any speech"):
        retimed([Segment(0, 1, " [music]")])
    with pytest.raises(OptionError, match="No speech was found"):
        retimed(CUES, Transcript(()))


def test_the_search_can_be_cancelled():
    (cancel := threading.Event()).set()
    with pytest.raises(Cancelled):
        retime(Transcript(tuple(CUES)), HEARD, Monitor(None, cancel).check)


SHORT = talk(7, 6)
_TEXTS = st.sampled_from([" [door]", "", " 田中", *(segment.text for segment in SHORT.segments)])
_TIMES = st.sampled_from([0.0, 5.0, 1e6]) | st.floats(0, 60)


@settings(max_examples=40)
@given(st.lists(st.builds(Segment, _TIMES, _TIMES, _TEXTS), max_size=6), st.integers(0, 6))
def test_any_cues_are_refused_or_all_kept(extra, count):
    cues = [*moved(SHORT.segments[:count], 7), *extra]
    try:
        result = retimed(cues, SHORT)
    except OptionError:
        return
    assert [cue.text for cue in result.segments] == [cue.text for cue in cues]
    assert all(0 <= cue.start <= cue.end for cue in result.segments)
