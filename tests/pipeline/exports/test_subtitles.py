import html
import io
import itertools
import re
import unicodedata
from dataclasses import replace

import av
import pysubs2
import pytest
import srt
import webvtt
from hypothesis import given
from hypothesis import strategies as st

from stillvoice.errors import OptionError
from stillvoice.exports import SubtitleStyle, render
from stillvoice.text.scripts import is_cjk
from stillvoice.transcript import Segment, Word
from tests.support.sample_transcripts import (
    INTERVIEW,
    orderly_transcripts,
    spoken,
    transcript_of,
    unruly_transcripts,
)

LONG = (
    "We started with the boxes at the back, and honestly, I had no idea what was in them. There were old "
    "letters, some broken toys, and a map of London from when I was a student."
)


def cues(transcript, **style):
    """(start, end, text) in milliseconds, as the srt package reads them."""
    parsed = srt.parse(render(transcript, "srt", SubtitleStyle(**style)).decode())
    return [
        (round(c.start.total_seconds() * 1000), round(c.end.total_seconds() * 1000), c.content)
        for c in parsed
    ]


def texts(*segments, **style):
    return [text for _, _, text in cues(transcript_of(*segments), **style)]


def captions(transcript):
    return webvtt.from_string(render(transcript, "vtt").decode()).captions


def shown_by_ffmpeg(transcript, format):
    """Each cue as SubStation text, in which anything taken for markup has become an override."""
    with av.open(
        io.BytesIO(render(transcript, format)), format={"vtt": "webvtt"}.get(format, format)
    ) as file:
        events = [event for packet in file.demux() if packet.size for event in packet.decode()]
    lines = [event.ass.decode().split(",", 8)[8] for event in events]
    return " ".join(lines).replace("\\N", " ").replace("\u2060", "")


def letters(text):
    invisible = "\u202b\u202c\u2060\ufeff\ufffe\uffff"
    return [c for c in text if not (c.isspace() or c in invisible or unicodedata.category(c) in ("Cc", "Cs"))]


def test_srt_names_each_new_speaker_and_vtt_every_cue():
    assert [text for _, _, text in cues(INTERVIEW)] == [
        "Šimon: So, what did you find?",
        "田中: A map of London.",
        "今日はいい天気です。",
    ]
    assert [(caption.voice, caption.start) for caption in captions(INTERVIEW)] == [
        ("Šimon", "00:00:00.500"),
        ("田中", "00:00:03.000"),
        ("田中", "00:00:08.000"),
    ]


def test_breaks_follow_punctuation_and_precede_conjunctions():
    assert texts(spoken(LONG)) == [
        "We started with the boxes at the back, and\nhonestly, I had no idea what was in them.",
        "There were old letters, some broken toys,",
        "and a map of London\nfrom when I was a student.",
    ]
    assert texts(spoken("The doctor opened the front door and asked all of us to come in.")) == [
        "The doctor opened the front door\nand asked all of us to come in."
    ]


def test_a_title_stays_with_its_name():
    (text,) = texts(spoken("Yesterday we finally met Dr. Novak at the hospital entrance."))
    assert "Dr. Novak" in text


def test_short_segments_share_a_cue():
    assert texts(spoken("Yes.", 0), spoken("Of course.", 0.4)) == ["Yes. Of course."]


def test_nothing_is_on_screen_in_a_long_pause():
    words = (Word(" Before", 1, 2), Word(" and", 92, 92.4), Word(" after.", 92.4, 93))
    assert cues(transcript_of(Segment(1, 93, " Before and after.", words))) == [
        (1000, 2000, "Before"),
        (92000, 93000, "and after."),
    ]


def test_late_punctuation_does_not_hold_a_cue():
    words = (Word("你好", 0, 1), Word("。", 20, 20.1))
    assert cues(transcript_of(Segment(0, 20.1, "你好。", words))) == [(0, 1000, "你好。")]


def test_rounding_carries_into_the_minute():
    transcript = transcript_of(Segment(58, 59.9996, " Almost.", (Word(" Almost.", 58, 59.9996),)))
    assert b"00:00:58,000 --> 00:01:00,000" in render(transcript, "srt")
    assert b"00:00:58.000 --> 00:01:00.000" in render(transcript, "vtt")


def test_a_brief_cue_lingers_but_not_past_the_recording():
    assert cues(transcript_of(spoken("No.", 1, 0.2))) == [(1000, 1834, "No.")]
    assert cues(transcript_of(spoken("No.", 1, 0.2), duration=1.7)) == [(866, 1700, "No.")]


def test_a_quick_turn_borrows_time_from_the_next():
    quick, answer = spoken("No.", 0, 0.4, speaker="A"), spoken("Well, I think you did.", 0.45, speaker="B")
    assert [times[:2] for times in cues(transcript_of(quick, answer))] == [(0, 834), (917, 2200)]


def test_fast_speech_stays_up_for_reading():
    ((start, end, text),) = cues(transcript_of(spoken("This was said extremely quickly.", pace=0.2)))
    assert len(text) / (end - start) * 1000 == 20


@pytest.mark.parametrize(
    ("language", "phrase", "width"),
    [
        ("zh", "我们|一起|去|学校|学习|中文|，|", 16),
        ("ja", "私は|電車で|東京の|学校へ|行きます|、|", 13),
        ("ko", "오늘은 날씨가 아주 좋습니다 ", 16),
    ],
)
@pytest.mark.parametrize("timed", [True, False])
def test_each_segment_gets_its_languages_width(language, phrase, width, timed):
    asian = spoken((phrase * 5).strip(" |"), 20, language=language)
    asian = asian if timed else replace(asian, words=())
    lines = "\n".join(texts(spoken(LONG, language="en"), asian)).splitlines()
    narrow = [line for line in lines if not line.isascii()]
    assert max(map(len, lines)) > 30
    assert width / 2 < max(map(len, narrow)) <= width
    assert not any(line[0] in "，、" for line in narrow)
    assert (" " if language == "ko" else "").join(narrow) == asian.text.strip()


@pytest.mark.parametrize("lines", ["私は電車で東京の\n学校へ行きます。", "どうもありがとう\nございました。"])
def test_japanese_breaks_between_phrases(lines):
    assert texts(Segment(0, 3, lines.replace("\n", ""))) == [lines]


def test_a_translation_is_set_as_english():
    assert texts(spoken("The weather is very fine today.", language="ja")) == [
        "The weather is very fine today."
    ]


def test_thai_marks_stay_on_their_letters():
    lines = "\n".join(
        texts(Segment(0, 9, "วันนี้อากาศดีมากเราจะไปเที่ยวที่สวนสาธารณะ" * 3), line_width=10)
    ).splitlines()
    assert max(map(len, lines)) <= 10
    assert not any(unicodedata.category(line[0]) == "Mn" for line in lines)


@pytest.mark.parametrize(
    "words",
    [
        "นักเรียน|กำลัง|อ่าน|หนังสือ|ใน|ห้อง|สมุด|ของ|โรงเรียน",
        "ນັກຮຽນ|ກຳລັງ|ອ່ານ|ປຶ້ມ|ຢູ່ໃນ|ຫ້ອງສະໝຸດ",
        "សិស្ស|កំពុង|អាន|សៀវភៅ|នៅ|ក្នុង|បណ្ណាល័យ",
        "ကျောင်းသား|သည်|စာကြည့်တိုက်|တွင်|စာအုပ်|ဖတ်|နေ|သည်",
        "学生|は|図書|館|で|新しい|コンピューター|の|説明|書|を|読んで|います",
        "😀|研究|人员|正在|讨论|经济|发展|和|环境|保护|问题",
    ],
    ids=["th", "lo", "km", "my", "ja", "zh"],
)
@pytest.mark.parametrize("token", [None, 1, 3], ids=["untimed", "letters", "tokens"])
def test_scripts_without_spaces_break_between_words(words, token):
    text = words.replace("|", "")
    edges = set(itertools.accumulate(map(len, words.split("|"))))
    token = token and (1 if is_cjk(text[-1]) else token)
    segment = (
        spoken("|".join(re.findall(f".{{1,{token}}}", text)), pace=0.1) if token else Segment(0, 5, text)
    )
    longest = max(map(len, words.split("|")))
    for width in (longest + 1, longest + 2, longest + 3, 16):
        lines = "\n".join(texts(segment, line_width=width)).splitlines()
        assert "".join(lines) == text and max(map(len, lines)) <= width
        assert set(itertools.accumulate(map(len, lines))) <= edges


@pytest.mark.parametrize("format", ["srt", "vtt", "ass"])
@pytest.mark.parametrize(
    "text", ["Anna, מה שלומך היום ואיך הייתה הנסיעה?", "كيف حالك اليوم وكيف كانت الرحلة؟"]
)
def test_each_right_to_left_line_is_wrapped_in_its_direction(format, text):
    written = render(transcript_of(spoken(text)), format, SubtitleStyle(line_width=24)).decode()
    (cue,) = pysubs2.SSAFile.from_string(written)
    lines = cue.plaintext.splitlines()
    assert [(line[0], line[-1]) for line in lines] == [("\u202b", "\u202c")] * 2
    assert " ".join(line[1:-1] for line in lines) == text


def test_a_limit_on_words():
    assert texts(spoken("One two three four five six.", pace=1), max_words=3) == [
        "One two three",
        "four five six.",
    ]


def test_a_word_wider_than_the_line_stays_whole():
    address = "example.org/" + "x" * 90
    assert address in "\n".join(texts(spoken(f"Go to {address} now."))).splitlines()


def test_edited_text_wins_over_stale_words():
    assert texts(replace(spoken("Hello Simon."), text=" Hello Šimon.")) == ["Hello Šimon."]


@pytest.mark.parametrize("format", ["srt", "vtt"])
@pytest.mark.parametrize(
    "text",
    [
        "R&D says 3 < 4 --> yes",
        "<i>not</i> a <font color=red>tag",
        "a < b and c > d",
        "x <> y &amp; z",
        "one\n\ntwo",
        "=1+1",
        "2\n00:00:09,000 --> 00:00:10,000\nforged",
    ],
)
def test_markup_stays_text_in_a_player(format, text):
    assert shown_by_ffmpeg(transcript_of(Segment(0, 3, text)), format) == " ".join(text.split())


def test_srt_leaves_harmless_signs_untouched():
    assert texts(spoken("R&D: 3 < 4 --> a < b")) == ["R&D: 3 < 4 --> a < b"]


def test_a_speakers_name_is_no_markup():
    (caption,) = captions(transcript_of(spoken("Hello.", speaker="A> &\n\nB")))
    assert (html.unescape(caption.voice), caption.text) == ("A> & B", "Hello.")


def test_no_speech_gives_valid_empty_files():
    assert (render(transcript_of(), "srt"), captions(transcript_of())) == (b"", [])


@pytest.mark.parametrize(
    "style",
    [{"line_width": 0}, {"max_lines": 1.5}, {"min_duration": 8}, {"gap": -1}, {"max_duration": float("nan")}],
)
def test_impossible_styles_are_refused(style):
    with pytest.raises(OptionError, match="must be"):
        SubtitleStyle(**style)


@given(orderly_transcripts(), st.integers(16, 60), st.integers(1, 3), st.sampled_from([2, 7]))
def test_cues_keep_within_the_style(transcript, width, lines, seconds):
    found = cues(transcript, line_width=width, max_lines=lines, max_duration=seconds)
    assert letters("".join(text for _, _, text in found).replace("Ann:", "")) == letters(transcript.text)
    for start, end, text in found:
        assert 0 < end - start <= seconds * 1000
        assert len(text.splitlines()) <= lines
        assert max(map(len, text.splitlines())) <= width
    assert all(second[0] - first[1] >= 83 for first, second in itertools.pairwise(found))
    words = [word for segment in transcript.segments for word in segment.words if re.search(r"\w", word.word)]
    pauses = [(a.end + b.start) * 500 for a, b in itertools.pairwise(words) if b.start - a.end > 3.9]
    assert not any(
        start < middle < end
        for middle in pauses
        for start, end, text in found
        if re.search(r"\w", text.replace("Ann:", ""))
    )


@given(unruly_transcripts())
def test_any_transcript_keeps_its_text_and_never_overlaps(transcript):
    found, parsed = cues(transcript), captions(transcript)
    assert letters("".join(text for _, _, text in found)) == letters(transcript.text)
    assert letters("".join(html.unescape(caption.text) for caption in parsed)) == letters(transcript.text)
    times = [time for start, end, _ in found for time in (start, end)]
    assert times == sorted(set(times))
