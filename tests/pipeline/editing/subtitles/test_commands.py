"""Each thing that a subtitler does, and what the export then holds."""

from dataclasses import replace

import pytest

from stillvoice import OptionError, Segment, Transcript, Word
from stillvoice.editing.speakers import set_speaker
from stillvoice.editing.subtitles import breaks, fixing, times
from stillvoice.editing.subtitles.wording import italicize, typed_text, with_italics
from stillvoice.exports import load, render, save
from tests.support.cue_desk import WALK, WALK_CUES, Desk
from tests.support.sample_transcripts import spoken, transcript_of
from tests.support.subtitle_files import ASS, SRT, VTT
from tests.support.transcripts_to_edit import timings

FIRST, SECOND, THIRD, _ = WALK_CUES


@pytest.fixture
def desk():
    made = Desk(WALK)
    assert made.texts == [FIRST, SECOND, THIRD, "It was late."]
    return made


@pytest.fixture
def imported(tmp_path):
    def read(text):
        (tmp_path / "in.txt").write_text(text, encoding="utf-8")
        return Desk(load(tmp_path / "in.txt"))

    return read


def test_a_split_falls_on_the_words_own_time(desk):
    desk.do(breaks.split, 0, FIRST, FIRST.index("most") + 1)
    assert desk.exported()[:2] == [
        (1000, 3317, "We walked along the river for"),
        (3400, 4917, "most of the morning."),
    ]
    assert timings(*desk.draft.segments) == timings(*WALK.segments)


@pytest.mark.parametrize("caret", [0, len(FIRST)])
def test_a_split_needs_words_on_both_sides(desk, caret):
    with pytest.raises(OptionError, match="between two"):
        breaks.split(desk.sheet, 0, FIRST, caret)


def test_a_join_is_wrapped_and_spans_both(desk):
    start, end = desk.cues[1][0], desk.cues[2][1]
    desk.do(breaks.join, range(1, 3))
    assert desk.exported()[1] == (start, end, f"{SECOND}\n{THIRD}")


@pytest.mark.parametrize(("feeds", "joined"), [((2, 2, 2), 2), ((1, 2, 2), None)])
def test_a_join_has_a_channel_only_if_its_cues_share_one(feeds, joined):
    heard = (replace(segment, feed=feed) for segment, feed in zip(WALK.segments, feeds, strict=True))
    desk = Desk(replace(WALK, segments=tuple(heard)))
    desk.do(breaks.join, range(1, 3))
    assert [segment.feed for segment in desk.draft.segments if segment.cue] == [joined]


def test_a_corrected_word_leaves_its_cue_automatic(desk):
    desk.retype(1, "hill", "lane")
    assert [segment.cue for segment in desk.draft.segments] == [None] * 3
    assert desk.draft.segments[0].words[-1].word == " lane." and desk.texts[1] == SECOND.replace(
        "hill", "lane"
    )


def test_breaks_and_times_outlast_corrections_new_limits_and_json(desk, tmp_path):
    desk.retype(0, "the river\nfor", "\nthe river for")
    desk.do(times.set_times, 0, 1500, 4500)
    desk.draft.retype(0, 1, ["I walked along the canal for most of the day,"])
    narrow = Desk(load(save(desk.transcript, tmp_path / "t.json")), line_width=12, max_lines=1)
    assert narrow.exported()[0] == (1500, 4500, "I walked along\nthe canal for most of the day,")
    assert all(len(text) <= 12 for text in narrow.texts[1:])
    assert {breach.kind for breach in narrow.sheet.breaches[0]} == {"width", "lines"}


def test_an_edge_shortens_the_neighbour_in_its_way_but_never_passes_it(desk):
    end = desk.cues[1][1]
    desk.do(times.set_times, 0, None, 5500)
    assert [cue[:2] for cue in desk.exported()[:2]] == [(1000, 5500), (5583, end)]
    desk.do(times.set_times, 0, None, 25000)
    assert desk.exported()[1] == (end - 200, end, SECOND)


def test_a_shift_moves_the_words_too_and_stops_at_zero(desk):
    before = desk.cues
    desk.do(times.shift, range(2), -5000)
    assert desk.cues[:2] == [(start - 1000, end - 1000, text) for start, end, text in before[:2]]
    assert desk.draft.segments[0].words[0].start == 0


def test_a_shift_changes_nothing_of_a_word_but_its_times():
    words = Word(" Quite", 1.0, 1.5, 0.4), Word(" so.", 1.5, 2.0, 0.9)
    desk = Desk(Transcript((Segment(1.0, 2.0, " Quite so.", words),), duration=5))
    desk.do(times.shift, range(1), 500)
    assert desk.draft.segments[0].words == tuple(
        replace(w, start=w.start + 0.5, end=w.end + 0.5) for w in words
    )


def test_a_released_cue_is_cut_as_before(desk):
    before = desk.cues
    desk.do(breaks.split, 0, FIRST, 3)
    desk.do(times.set_times, 1, 2500, None)
    desk.do(fixing.release, range(2))
    assert desk.cues == before


def test_adding_and_deleting(desk):
    change, start = breaks.add(desk.sheet, 12000)
    desk.apply(change)
    assert desk.cues[3] == (start, 14000, "") and len(desk.exported()) == 4
    desk.retype(3, "", "[door slams]")
    desk.do(breaks.delete, range(1, 2))
    assert [text for _, _, text in desk.exported()] == [FIRST, THIRD, "[door slams]", "It was late."]
    assert "hill" not in desk.transcript.text
    with pytest.raises(OptionError, match="no room"):
        breaks.add(Desk(WALK).sheet, 2000)


def test_deleting_every_cue_leaves_a_place_to_go_on(desk):
    desk.do(breaks.delete, range(4))
    assert desk.cues == [] and len(desk.draft.segments) == 1
    desk.apply(breaks.add(desk.sheet, 500)[0])
    assert desk.cues == [(500, 2500, "")]


def test_a_speakers_name_is_shown_but_not_typed():
    desk = Desk(
        transcript_of(spoken("Hello there, you.", speaker="Ann Lee"), spoken("Hi.", 2, speaker="Ben"))
    )
    assert typed_text(desk.sheet, 0) == "Hello there, you."
    desk.retype(0, "there, ", "there,\n")
    assert [text for _, _, text in desk.exported()] == ["Ann Lee: Hello there,\nyou.", "Ben: Hi."]
    assert Desk(desk.transcript, speaker_names=False).exported()[1][2] == "Hi."


def test_tags_are_typed_and_shared_out_in_a_split(imported):
    desk = imported(SRT)
    text = typed_text(desk.sheet, 1)
    assert text == "{\\an8}<i>Who is it\nat this {late} hour?</i>"
    desk.do(breaks.split, 1, text, text.index("at this"))
    assert [text for _, _, text in desk.exported()[1:3]] == [
        "{\\an8}<i>Who is it</i>",
        "{\\an8}<i>at this {late} hour?</i>",
    ]
    desk.retype(0, "[phone rings]", with_italics("[bell]", 0, 0, "srt")[0])
    assert desk.exported()[0] == (1000, 2500, "<i>[bell]</i>") and desk.draft.segments[0].text == " [bell]"
    assert with_italics("a <i>b</i>", 5, 6, "srt") == ("a b", 2, 3)


@pytest.mark.parametrize(("text", "format"), [(VTT, "vtt"), (ASS, "ass")])
def test_an_edit_changes_only_itself_in_an_imported_file(imported, text, format):
    desk = imported(text)
    before = render(desk.transcript, format).decode()
    row = next(row for row, shown in enumerate(desk.texts) if "is it" in shown)
    desk.retype(row, "is it", "was it")
    assert render(desk.transcript, format).decode() == before.replace("is it", "was it")


def test_a_hebrew_cue_keeps_its_direction_and_japanese_gains_no_space():
    desk = Desk(transcript_of(spoken("מה שלומך היום?"), spoken("今日は|いい|天気です。", 9)))
    desk.retype(0, " היום", "\nהיום")
    desk.do(breaks.split, 1, "今日はいい天気です。", 3)
    assert [text for _, _, text in desk.exported()] == [
        "\u202bמה שלומך\u202c\n\u202bהיום?\u202c",
        "今日は",
        "いい天気です。",
    ]
    desk.do(breaks.join, range(1, 3))
    assert desk.draft.segments[1].text == "今日はいい天気です。"


def test_wrapping_keeps_two_peoples_lines_apart(imported):
    desk = imported(SRT)
    desk.do(breaks.wrap, range(4))
    assert desk.texts[1:3] == ["Who is it at this {late} hour?", "- It's Šimon.\n- At 10:30 --> why?"]


def test_italics_go_on_for_all_the_chosen_cues_and_then_off(desk):
    desk.do(italicize, range(1, 2))
    desk.do(italicize, range(1, 3))
    assert [text for *_, text in desk.exported()[1:3]] == [f"<i>{SECOND}</i>", f"<i>{THIRD}</i>"]
    desk.do(italicize, range(1, 3))
    assert [text for *_, text in desk.exported()[1:3]] == [SECOND, THIRD]


def test_a_retiming_is_one_step_and_takes_along_a_cue_that_was_moved_meanwhile(imported):
    desk = imported(SRT)
    moves = [times.Move(s.start, s.end, s.start + 2, s.end + 2) for s in desk.draft.segments]
    desk.do(times.set_times, 0, 1200, None)
    before = desk.cues
    desk.apply(times.take_times(desk.draft.segments, moves))
    assert desk.cues == [(start + 2000, end + 2000, text) for start, end, text in before]
    desk.draft.undo()
    desk.refresh()
    assert desk.cues == before


def test_a_split_at_a_moment_takes_the_words_time_where_there_is_one(desk, imported):
    desk.do(breaks.split_at, 0, 1900)
    assert desk.texts[0] == "We walked" and desk.cues[1][0] == timings(WALK.segments[0])[2][1] * 1000
    desk = imported(SRT)
    desk.do(breaks.split_at, 1, 4000)
    assert desk.cues[1:3] == [(3000, 3917, "Who is it at"), (4000, 5250, "this {late} hour?")]
    with pytest.raises(OptionError, match="two words"):
        desk.do(breaks.split_at, 4, 3_609_100)


def named(text):
    return f"1\n00:00:01,000 --> 00:00:05,000\n{text}\n"


def said(desk):
    return [(segment.speaker, segment.text.strip()) for segment in desk.draft.segments]


@pytest.mark.parametrize("opening", ["he said:", "Note:", "WARNING:"])
@pytest.mark.parametrize("label", ["", "ANN: "])
def test_words_before_a_colon_stay_words_in_a_split(imported, opening, label):
    text = f"And then {opening} leave it"
    desk = imported(named(label + text))
    desk.apply(set_speaker(desk.draft.segments, [0], "ANN"))
    desk.do(breaks.split, 0, label + text, len(f"{label}And then "))
    assert said(desk) == [("ANN", "And then"), ("ANN", f"{opening} leave it")]
    assert Desk(desk.transcript, speaker_names=False).texts == [f"{label}And then", f"{opening} leave it"]


@pytest.mark.parametrize(
    ("old", "new"), [("So I said:", "So she said:"), ("Note:", "Warning:"), ("Note:", "So")]
)
def test_correcting_words_before_a_colon_adds_no_name(old, new):
    desk = Desk(transcript_of(spoken(f"{old} leave it", speaker="Ann")), speaker_names=False)
    desk.do(times.set_times, 0, None, 4000)
    desk.draft.retype(0, 1, [f"{new} leave it"])
    assert desk.exported()[0][2] == f"{new} leave it"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("leave", "drop", ("ANN", "Note: drop it")),
        ("ANN", "ben", ("ben", "Note: leave it")),
        ("ANN: Note:", "Ben: So", ("Ben", "So leave it")),
        ("ANN: ", "", ("ANN", "Note: leave it")),
        ("ANN: Note", "so I said", ("ANN", "so I said: leave it")),
    ],
)
def test_a_name_in_a_cue_can_be_kept_changed_or_removed(imported, old, new, expected):
    desk = imported(named(text := "ANN: Note: leave it"))
    desk.retype(0, old, new)
    assert said(desk) == [expected]
    assert Desk(desk.transcript, speaker_names=False).texts == [text.replace(old, new)]


def test_a_name_of_any_form_stays_out_of_the_words(imported):
    desk = imported(named("ANN: leave it"))
    desk.apply(set_speaker(desk.draft.segments, [0], "Q&A: host"))
    desk.retype(0, "leave", "drop")
    desk.apply(breaks.add(desk.sheet, 0)[0])
    desk.do(breaks.join, range(2))
    assert said(desk) == [("Q&A: host", "drop it")] and desk.texts == ["Q&A: host: drop it"]
