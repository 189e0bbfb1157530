"""Imported subtitles keep their cues: through JSON, the library, other formats and corrections."""

import io
from dataclasses import replace

import av
import pysubs2
import pytest
import srt
from hypothesis import given
from hypothesis import strategies as st

from stillvoice import FixedCue, Segment
from stillvoice.cues.fixed import carried
from stillvoice.cues.markup import read_markup
from stillvoice.editing.draft import Draft
from stillvoice.editing.speakers import set_speaker
from stillvoice.exports import SubtitleStyle, load, render, save
from stillvoice.library import Library
from tests.support import paths
from tests.support.sample_transcripts import INTERVIEW, spoken, transcript_of
from tests.support.subtitle_files import ASS, SAMPLES, SRT, VTT


@pytest.fixture
def read(tmp_path):
    def loaded(text):
        (tmp_path / "in.txt").write_text(text, encoding="utf-8")
        return load(tmp_path / "in.txt")

    return loaded


def cues(transcript):
    parsed = srt.parse(render(transcript, "srt").decode())
    return [(cue.start.total_seconds(), cue.end.total_seconds(), cue.content) for cue in parsed]


def retyped(transcript, first, count, *lines):
    draft = Draft(transcript.segments)
    draft.retype(first, count, lines)
    return replace(transcript, segments=tuple(draft.segments))


@pytest.mark.parametrize("format", SAMPLES)
def test_json_and_the_library_keep_everything(read, tmp_path, format):
    transcript = read(SAMPLES[format])
    assert load(save(transcript, tmp_path / "t.json")) == transcript
    with Library() as library:
        assert library.load(library.add(transcript, tmp_path / "t.mp4")) == transcript


def test_stored_cues_still_open(read):
    assert load(paths.FORMATS / "transcript-1-cues.json") == read(VTT)


def test_a_stored_cue_tells_a_name_from_other_words_before_a_colon(tmp_path):
    stored = load(paths.FORMATS / "transcript-1-named-cues.json")
    written = render(stored, "srt", SubtitleStyle(speaker_names=False)).decode()
    assert [cue.content for cue in srt.parse(written)] == ["Hello.", "Warning: it is hot."]
    with Library() as library:
        assert library.load(library.add(stored, None)) == load(save(stored, tmp_path / "t.json")) == stored
    assert (stored.channel, stored.speakers_by) == (2, "tracks")


def test_stored_breaks_and_times_are_shown_as_they_were_set():
    assert cues(load(paths.FORMATS / "transcript-1-set-by-hand.json")) == [
        (1.0, 1.717, "We walked"),
        (1.8, 4.917, "along the river for most of the morning."),
        (5.0, 8.5, "And then\nwe turned up the hill."),
        (9.0, 10.0, "Nobody spoke."),
        (20.0, 21.5, "It was late."),
    ]


def test_a_transcription_gains_no_fields():
    assert b"cue" not in (written := render(INTERVIEW, "json")) and b"header" not in written


def test_each_format_comes_back_whatever_the_limits(read):
    style = SubtitleStyle(line_width=8, max_lines=1, max_duration=1, gap=1)
    assert render(read(SRT), "srt", style).decode() == SRT
    assert render(read(ASS), "ass", style).decode().splitlines() == [
        line for line in ASS.splitlines() if not line.startswith("Comment")
    ]
    blocks = [block.removeprefix("opening\n") for block in VTT.strip().split("\n\n") if "NOTE" not in block]
    assert render(read(VTT), "vtt", style).decode().replace("00:00:", "00:") == (
        "\n\n".join(blocks).replace("00:00:", "00:") + "\n\n"
    )


def test_emphasis_colour_and_place_reach_other_formats(read):
    as_ass = pysubs2.SSAFile.from_string(render(read(SRT), "ass").decode())
    assert as_ass[1].text == "{\\an8}{\\i1}Who is it\\Nat this ｛late｝ hour?{\\i0}"
    assert as_ass[2].text.startswith("- It's {\\c&H0080FF&}Šimon{\\c}.\\N- At")
    assert "05.250 line:0\n<i>Who is it\nat this {late} hour?</i>\n" in render(read(SRT), "vtt").decode()
    assert [text for _, _, text in cues(read(ASS))] == [
        "<i>Ann Lee: Well, who\nis it?</i>",
        "Ben: London calling",
    ]
    assert cues(read(VTT))[1][2] == "{\\an8}<i>Ann Lee: Who is it\nat this hour?</i>"


def test_tags_that_cross_or_stay_open_are_nested_and_closed():
    cue = FixedCue("{\\i1}a {\\b1}b{\\i0} c {\\r\\u1}d", "ass")
    assert (
        cues(transcript_of(Segment(0, 1, " a b c d", cue=cue)))[0][2] == "<i>a <b>b</b></i><b> c </b><u>d</u>"
    )


def test_a_correction_keeps_the_times_breaks_and_tags(read):
    corrected = retyped(read(SRT), 1, 1, "Now who was it at this <b> hour, then?")
    assert cues(corrected)[1] == (3, 5.25, "{\\an8}<i>Now who was it\nat this <\u2060b> hour, then?</i>")


def test_a_split_shares_the_cue_and_a_join_keeps_both(read):
    transcript = read(
        "1\n00:00:01,000 --> 00:00:05,000\n<i>One two\nsix ten</i>\n\n"
        "2\n00:00:06,000 --> 00:00:07,000\n<b>End</b>"
    )
    assert cues(retyped(transcript, 0, 1, "One", "two six ten"))[:2] == [
        (1, 2, "<i>One</i>"),
        (2, 5, "<i>two\nsix ten</i>"),
    ]
    assert cues(retyped(transcript, 0, 2, "One two six ten End")) == [
        (1, 7, "<i>One two\nsix ten</i>\n<b>End</b>")
    ]


def test_an_erased_cue_is_gone(read):
    transcript = read(SRT)
    erased = replace(transcript, segments=(replace(transcript.segments[1], text=""),))
    assert cues(erased) == []


@pytest.mark.parametrize(
    ("text", "format", "expected"),
    [
        ("1\n00:00:01,000 --> 00:00:02,000\n<i>[SPEAKER_00]: Hello.</i>", "srt", "\n<i>Ann: Hello.</i>\n"),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ben>Hello.</v>", "vtt", "\n<v Ann>Hello.\n"),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\nBen Lee: Hello.", "vtt", "\nAnn: Hello.\n"),
    ],
)
def test_a_renamed_speaker_is_renamed_in_the_cue(read, text, format, expected):
    transcript = read(text)
    draft = Draft(transcript.segments)
    draft.apply(set_speaker(draft.segments, [0], "Ann"))
    assert expected in render(replace(transcript, segments=draft.segments), format).decode()


def test_word_marks_follow_their_words(read):
    segment = read(VTT).segments[1]
    later = [replace(word, start=word.start + 60, end=word.end + 60) for word in segment.words]
    written = render(transcript_of(replace(segment, start=63, end=65.25, words=tuple(later))), "vtt").decode()
    assert "<00:01:03.500>is" in written and "<00:00:" not in written


def test_the_rest_is_cut_around_a_fixed_cue():
    fixed = Segment(1, 1.2, " Oh no!", cue=FixedCue("Oh\nno!"))
    assert cues(transcript_of(spoken("Yes.", 0.5), fixed, spoken("Go on.", 1.2))) == [
        (0.25, 0.917, "Yes."),
        (1, 1.2, "Oh\nno!"),
        (1.283, 2.117, "Go on."),
    ]


def test_a_cue_written_by_hand_cannot_forge_another():
    text = "One\n\n2\n00:00:09,000 --> 00:00:10,000\n\x1bforged"
    written = render(transcript_of(Segment(0, 1, text, cue=FixedCue(text, settings="\n\nx"))), "srt")
    with av.open(io.BytesIO(written), format="srt") as file:
        (content,) = [bytes(packet) for packet in file.demux() if packet.size]
    assert b"forged" in content and b"\x1b" not in content


_WORDS = st.lists(st.sampled_from(["a", "to", "word,", "田", "中"]), max_size=8)


@given(st.lists(st.sampled_from(["a", "to", "word", "田", " ", "\n", "<i>", "</i>"])).map("".join), _WORDS)
def test_any_correction_keeps_its_own_words_and_every_tag_in_order(written, words):
    marked = read_markup(written, "srt")
    moved = carried(marked, " ".join(words))
    assert moved.text.split() == words and "\n\n" not in moved.text
    assert [mark.written for mark in moved.marks] == [mark.written for mark in marked.marks]
    places = [0, *(mark.place for mark in moved.marks), len(moved.text)]
    assert places == sorted(places)
