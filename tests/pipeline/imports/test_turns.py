"""Who says what in other tools' subtitles."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice.exports import SubtitleStyle, load, render
from stillvoice.imports.spoken_text import read_spoken_text
from stillvoice.imports.subtitle_file import parse_subtitles
from stillvoice.imports.subtitles import segments_of
from stillvoice.library import Library
from tests.support import paths
from tests.support.conversations import conversation
from tests.support.sample_transcripts import spoken, transcript_of
from tests.support.subtitle_files import srt_of, vtt_of

NAMES = [
    "kim@example.com",
    "iPad",
    "iPhone (2)",
    "oleg",
    "mia wong",
    "+1 555 0100 987",
    "15550100987",
    "Room 4",
    "Noor Ali (they/them)",
    "[Guest] Li",
    "Dean, Ruth",
    "Tom's phone",
    "Ida Berg | head of sales",
    "Conference room b",
    "Smith & Sons",
    "佐藤 健",
    "محمد علي",
    "Zoë 🌻",
]


def turns(transcript):
    return [(segment.speaker, segment.text.strip()) for segment in transcript.segments]


@pytest.mark.parametrize("rounds", [1, 2])
def test_any_display_name_is_a_name_where_each_cue_has_one(saved, rounds):
    said = [(name, f"This is remark {n}.") for n, name in enumerate(NAMES * rounds)]
    text = vtt_of(*(f"{name}: {words}" for name, words in said))
    transcript = load(saved(text))
    assert turns(transcript) == said and not transcript.notices
    assert turns(load(saved(render(transcript, "srt")))) == said
    plain = "\n".join(f"{name}: {words}" for name, words in said)
    assert turns(read_spoken_text(saved(plain)).content) == said


@pytest.mark.parametrize("name", NAMES)
def test_any_name_comes_back_from_our_own_subtitles(saved, name):
    said = [(who, f"Line {n}.") for n, who in enumerate(["Ann", "Ann", name, name, name, "Ann", "Ann", name])]
    ours = transcript_of(*(spoken(words, 5 * n, speaker=who) for n, (who, words) in enumerate(said)))
    assert turns(load(saved(render(ours, "srt")))) == said


@pytest.mark.parametrize("name", ["Ann Lee", "Ann", "ANN", "oleg", "佐藤 健"])
def test_the_only_speaker_comes_back_from_our_own_subtitles(saved, name):
    ours = conversation("AAB", pause=0)[1]
    ours = replace(ours, segments=tuple(replace(segment, speaker=name) for segment in ours.segments))
    back = load(saved(written := render(ours, "srt")))
    assert {segment.speaker for segment in back.segments} == {name}
    assert back.text == ours.text and render(back, "srt") == written


def test_a_title_is_text_in_cues_that_are_timed_like_ours(saved):
    text = srt_of("Paris: The early years", "It rained.", "We left.").replace(",900", ",917")
    assert {segment.speaker for segment in load(saved(text)).segments} == {None}


@pytest.mark.parametrize("name", ["kim@example.com", "oleg", "iPad", "Noor Ali (they/them)"])
def test_any_name_may_stand_before_a_time(saved, name):
    text = f"Ann Lee  0:03\nHello.\n{name}  0:09\nHi.\nBen  0:12\nYes."
    assert turns(read_spoken_text(saved(text)).content) == [
        ("Ann Lee", "Hello."),
        (name, "Hi."),
        ("Ben", "Yes."),
    ]


@pytest.mark.parametrize(
    "title",
    [
        "Chapter 2: The flood",
        "PART TWO: Home",
        "Kapitel 3: Der Weg",
        "第1章：始まり",
        "Warning: Loud",
        "1984: A year",
    ],
)
def test_a_heading_is_text(saved, title):
    for rest in ([], ["It rained.", "We left."], ["Chapter 3: Dry land", "We came."]):
        assert turns(load(saved(srt_of(title, *rest)))) == [(None, text) for text in (title, *rest)]
    labelled = load(saved(srt_of(title, "Ann: Hi.", "Ben: Yes.", "Ann: Go.")))
    assert turns(labelled) == [(None, title), ("Ann", "Hi."), ("Ben", "Yes."), ("Ann", "Go.")]


@pytest.mark.parametrize(
    ("texts", "speakers", "doubt"),
    [
        (["Paris: The early years", "It rained.", "We left."], [None] * 3, "as speech.*“Paris:”"),
        (["Speaker 1: Hello.", "It rained."], ["Speaker 1"] * 2, None),
        (["Ann: Hi.", "He said: no.", "Ben: Yes."], ["Ann", "Ann", "Ben"], "as speech.*“He said:”"),
        (
            ["Ann: Hi.", *["More."] * 6, "Ben: Yes."],
            ["Ann"] * 7 + ["Ben"],
            "as a speaker's name: “Ann:”, “Ben:”",
        ),
        (["Ann: Hi.", "Ann: Well.", "Who is this?", "Ben: Me."], ["Ann", "Ann", None, "Ben"], None),
        (["Ann: Hi.", "- Who?\n- Me.", "So.", "Ben: Oh."], ["Ann", None, None, "Ben"], None),
        ([">> ANN: Hi.", "More.", ">> Who?", ">> BEN: Me."], ["ANN", "ANN", None, "BEN"], None),
        (["He said: no.", "She said: yes."], [None, None], None),
        (["IT RAINED.", "I TOLD YOU: WE MUST GO NOW."], [None, None], None),
    ],
)
def test_no_speaker_is_guessed_in_silence(saved, texts, speakers, doubt):
    transcript = load(saved(srt_of(*texts)))
    assert [segment.speaker for segment in transcript.segments] == speakers
    assert len(transcript.notices) == bool(doubt)
    assert not doubt or re.search(doubt, transcript.notices[0].message)
    assert render(transcript, "srt").decode() == srt_of(*texts)


ANN_AND_BEN = [("Ann", "Who is it?"), ("Ben", "Me.")]
SHARED = [
    ("vtt", "<v Ann>Who is it?</v>\n<v Ben>Me.</v>", ANN_AND_BEN),
    ("vtt", "<v Ann>Who is it?</v> <v.loud Ben>Me.</v>", ANN_AND_BEN),
    ("vtt", "<v Ann>Who\nis it?\n<v Ben><i>Me.</i>", ANN_AND_BEN),
    ("vtt", "- <v Ann>Who?</v>\n- <v Ben>Me.</v>", [("Ann", "- Who?"), ("Ben", "- Me.")]),
    ("vtt", "<v Ann>Who?</v>\nMe.", [("Ann", "Who?"), (None, "Me.")]),
    ("vtt", "<v Ann>- Who?\n- Me.", [("Ann", "- Who?"), (None, "- Me.")]),
    ("vtt", "<v Ann>Who</v>\n<v Ann>is it?</v>", [("Ann", "Who is it?")]),
    ("vtt", "Ann: Who is it?\nBen: Me.", ANN_AND_BEN),
    ("srt", "<i>Ann: Who is it?\nBen: Me.</i>", ANN_AND_BEN),
    ("srt", "- Ann: Who is it?\n- Ben: Me.", ANN_AND_BEN),
    ("srt", "ANN: Who\nis it?\nBEN: Me.\nANN: Oh.", [("ANN", "Who is it?"), ("BEN", "Me."), ("ANN", "Oh.")]),
    ("srt", "ANN: Who?\n- Me.", [("ANN", "Who?"), (None, "- Me.")]),
    ("srt", "Who?\nBEN: Me.", [(None, "Who?"), ("BEN", "Me.")]),
    ("srt", "ANN: Here is\nthe thing: Go.", [("ANN", "Here is the thing: Go.")]),
    ("srt", "ANN: It was\n- or so I hear - late.", [("ANN", "It was - or so I hear - late.")]),
]


@pytest.mark.parametrize(("format", "cue", "said"), SHARED)
def test_each_voice_in_a_cue_keeps_its_words_and_the_cue_stays_whole(saved, format, cue, said):
    text = {"srt": srt_of, "vtt": vtt_of}[format](cue)
    transcript = load(saved(text))
    assert turns(transcript) == said
    edges = [time for segment in transcript.segments for time in (segment.start, segment.end)]
    assert edges == sorted(edges) and (edges[0], edges[-1]) == (0, 0.9)
    assert render(load(saved(render(transcript, "json"))), format).decode() == text
    for other in ("srt", "vtt", "ass"):
        assert [name for name, _ in turns(load(saved(render(transcript, other))))] == [
            name for name, _ in said
        ]
    assert len(segments_of(parse_subtitles(text))) == 1


def test_a_colon_inside_a_voice_tag_names_nobody(saved):
    transcript = load(saved(vtt_of("<v Ann>Rome: Lovely.\nParis: What a town.</v>")))
    assert turns(transcript) == [("Ann", "Rome: Lovely. Paris: What a town.")]


def test_a_name_is_the_same_with_a_no_break_space(saved):
    transcript = load(saved(vtt_of("<v Ann Lee>Hi.", "<v Ann\u00a0Lee>Yes.", "Ann\u00a0Lee: Go.")))
    assert {segment.speaker for segment in transcript.segments} == {"Ann Lee"}


def test_two_voices_in_an_ass_event(saved):
    event = "Dialogue: 0,0:00:01.00,0:00:03.00,Default,ANN,0,0,0,,ANN: Who?\\NBEN: Me.\n"
    transcript = load(saved(f"[Events]\n{event}"))
    assert turns(transcript) == [("ANN", "Who?"), ("BEN", "Me.")]
    assert render(transcript, "ass").decode().endswith(event)


def test_word_marks_say_when_the_second_voice_begins(saved):
    transcript = load(
        saved(vtt_of("<v Ann>Who <00:00.100>is it?</v>\n<00:00.300><v Ben>Me, <00:00.800>Ben.</v>"))
    )
    words = [(s.speaker, word.word, word.start) for s in transcript.segments for word in s.words]
    assert words == [("Ann", " Who", 0), ("Ann", " is it?", 0.1), ("Ben", " Me,", 0.3), ("Ben", " Ben.", 0.8)]


def test_a_stored_cue_of_two_voices_is_one_until_they_are_moved_apart():
    stored = load(paths.FORMATS / "transcript-1-two-voices.json")
    with Library() as library:
        assert library.load(library.add(stored, None)) == stored
    assert render(stored, "srt").decode() == srt_of("ANN: Who?\nBEN: Me.")
    ann, ben = stored.segments
    assert render(replace(stored, segments=(ann, replace(ben, start=0.7))), "srt").count(b"-->") == 2


def test_a_name_is_written_once_or_not_at_all(saved):
    transcript = load(saved(srt_of("Ann: Hello", "<i>Ben: Hi</i>", "- Ann: Who?\n- Ben: Me.")))
    nameless = SubtitleStyle(speaker_names=False)
    assert render(transcript, "srt", nameless).decode() == srt_of("Hello", "<i>Hi</i>", "- Who?\n- Me.")
    assert b"Ann" not in render(transcript, "lrc", nameless)
    assert render(transcript, "vtt").decode() == vtt_of(
        "<v Ann>Hello", "<v Ben><i>Hi</i>", "<v Ann>- Who?</v>\n<v Ben>- Me."
    )


def test_names_on_a_line_of_their_own_as_teams_saved_them(saved):
    said = [("Ida Berg", "Shall we?"), ("kim@example.com", "Yes."), ("Dean, Ruth", "Go on.")]
    text = "".join(f"0:0:{n}.0 --> 0:0:{n}.750\n{name}\n{words}\n" for n, (name, words) in enumerate(said))
    assert turns(load(saved(text))) == turns(read_spoken_text(saved(text)).content) == said
    assert turns(load(saved(srt_of("Ida\nOne.", "Kim\nTwo.", "Ida\nSix.", "Kim\nTen."))))[1] == (
        "Kim",
        "Two.",
    )


def test_ordinary_cues_of_two_lines_have_no_names(saved):
    texts = ["New York\nwas cold.", "Oh, Mary\ncome home.", "Yes.\nI will.", "Yes.\nI do."]
    assert [name for name, _ in turns(load(saved(srt_of(*texts))))] == [None] * 4


_PIECES = [
    "<v Ann>",
    "<v Ben>",
    "</v>",
    "<i>",
    "</i>",
    "ANN: ",
    "Ben: ",
    "oleg: ",
    "- ",
    ">> ",
    "\n",
    " ",
    ".",
]
_CUES = st.lists(st.sampled_from([*_PIECES, "<00:00.500>", "word ", "word ", "田"]), max_size=10).map("".join)


@given(st.lists(_CUES, min_size=1, max_size=4), st.sampled_from([srt_of, vtt_of]))
def test_no_word_is_lost_or_doubled_whoever_says_it(saved, cues, file_of):
    text = file_of(*(f"{cue} {n}x" for n, cue in enumerate(cues)))
    transcript = load(saved(text), encoding="utf-8")
    for written in (render(transcript, format).decode() for format in ("srt", "vtt", "ass")):
        assert re.findall(r"\dx", written) == re.findall(r"\dx", text)
    assert render(transcript, "vtt" if file_of is vtt_of else "srt").count(b"-->") == len(cues)
    assert all("".join(word.word for word in s.words) in ("", s.text) for s in transcript.segments)
