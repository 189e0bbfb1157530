"""Cutting again only around a change gives the cues that cutting everything does."""

import random

import pytest

from stillvoice import FixedCue, Segment
from stillvoice.cues.sheet import CueSheet
from stillvoice.cues.snapping import Frames, next_word_edge, snapped
from stillvoice.editing.subtitles import breaks, fixing, times
from stillvoice.editing.text import line_of
from stillvoice.exports import SubtitleStyle
from tests.support.cue_desk import Desk
from tests.support.sample_transcripts import spoken, transcript_of

_WORDS = ["we", "the", "and", "river", "walked", "morning,", "unexpectedly", "Yes.", "of", "home."]


def film(chance, pauses, speakers):
    segments, clock = [], 0.0
    for _ in range(60):
        text = " ".join(chance.choices(_WORDS, k=chance.randint(1, 20)))
        segments.append(spoken(text, clock, chance.uniform(0.15, 0.5), speaker=chance.choice(speakers)))
        clock = max(clock + 0.1, segments[-1].end + chance.choice(pauses))
    return transcript_of(*segments, language="en", duration=clock + 9)


def seen(sheet):
    return [
        (c.start, c.end, c.text, sheet.sources(row), sheet.breaches[row]) for row, c in enumerate(sheet.cues)
    ]


@pytest.mark.thorough
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("pauses", "speakers"),
    [
        ((0, 0.3, 2), [None]),
        ((0, 0.2), [None]),
        ((0, 0.4, 2), ["Ann", "Ben"]),
        ((-2.5, 0, 0.4, 2), ["Ann", "Ben"]),
    ],
    ids=["film", "lecture", "dialogue", "interruptions"],
)
def test_updates_equal_a_fresh_cut(seed, pauses, speakers):
    chance = random.Random(seed)
    desk = Desk(film(chance, pauses, speakers))
    for _ in range(25):
        row, before = chance.randrange(len(desk.cues) - 2), desk.sheet
        match chance.randrange(6):
            case 0:
                desk.do(times.set_times, row, None, desk.cues[row][1] + chance.randint(-900, 900))
            case 1:
                desk.do(breaks.delete, range(row, row + 1))
            case 2:
                desk.do(fixing.release, range(max(0, row - 20), row))
            case 3:
                desk.draft.undo()
            case _:
                index = desk.sheet.span(row).start
                desk.draft.retype(index, 1, [line_of(desk.draft.segments[index]) + " and so on"])
        desk.refresh()
        fresh, quick = (
            CueSheet.of(desk.transcript, SubtitleStyle()),
            before.updated(desk.draft.segments, quickly=True),
        )
        assert seen(desk.sheet) == seen(fresh)
        assert not quick.is_exact or seen(quick) == seen(fresh)
        nearby = before.updated_nearby(desk.draft.segments)
        assert not nearby or seen(nearby) == seen(quick)


def test_each_limit_is_told_with_its_figure():
    def cue(start, end, text):
        return Segment(start, end, " " + text.replace("\n", " "), cue=FixedCue(text))

    sheet = CueSheet.of(
        transcript_of(cue(0, 0.5, "x" * 43), cue(0.55, 9, "a\nb\nc"), cue(8, 10, "Fine."), cue(11, 12, "")),
        SubtitleStyle(),
    )
    assert [[breach.kind for breach in found] for found in sheet.breaches] == [
        ["width", "short", "speed", "gap"], ["lines", "long", "overlap"], [], ["empty"],
    ]  # fmt: skip
    assert sheet.breaches[0][0].message == "A line has 43 characters; the limit is 42."
    assert [cue.text for cue in sheet.shown_at(8500)] == ["a\nb\nc", "Fine."]


def test_edges_snap_to_words_and_then_to_frames():
    sheet, film = (
        CueSheet.of(transcript_of(spoken("one two", 1, 0.51)), SubtitleStyle()),
        Frames(24000 / 1001),
    )
    assert [snapped(sheet, time, 50, None) for time in (1540, 1700)] == [1510, 1700]
    assert snapped(sheet, 1540, 50, film) == 1501
    assert [next_word_edge(sheet, 1501, direction, film) for direction in (1, -1)] == [2002, 1001]
    assert [film.stepped(time, by) for time, by in ((1501, 1), (1510, -1), (1510, 1), (0, -1))] == [
        1543,
        1501,
        1543,
        0,
    ]
