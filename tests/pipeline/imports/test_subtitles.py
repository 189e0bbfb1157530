import re
from dataclasses import replace

import pysubs2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice.errors import FileError
from stillvoice.exports import FORMATS, SubtitleStyle, load, render
from stillvoice.imports.subtitle_file import MAX_CUES, MAX_LINES, parse_subtitles
from stillvoice.imports.transcripts import read_subtitles
from tests.support.sample_transcripts import orderly_transcripts, spoken, transcript_of
from tests.support.subtitle_files import ASS, SAMPLES, SBV, SRT, VTT, srt_of


def rows(transcript):
    return [(s.start, s.end, s.speaker, s.text.strip()) for s in transcript.segments]


def words(segment):
    return [(word.word, word.start, word.end) for word in segment.words]


def test_srt(saved):
    assert rows(load(saved(SRT))) == [
        (1, 2.5, None, "[phone rings]"),
        (3, 5.25, None, "Who is it at this {late} hour?"),
        (5, 8, None, "- It's Šimon. - At 10:30 --> why?"),
        (3609, 3609.2, None, "1984"),
    ]


def test_vtt_with_voices_and_word_times(saved):
    transcript = load(saved(VTT))
    assert rows(transcript) == [
        (1, 2.5, None, "[phone rings]"),
        (3, 5.25, "Ann Lee", "Who is it at this hour?"),
        (5, 8, "Ben", "R&D <3 田中"),
    ]
    assert words(transcript.segments[1]) == [
        (" Who", 3, 3.5),
        (" is it at", 3.5, 4.25),
        (" this hour?", 4.25, 5.25),
    ]


def test_ass_with_names_and_karaoke(saved):
    transcript = load(saved(ASS))
    assert rows(transcript) == [
        (1, 2.5, "Ann Lee", "Well, who is it?"),
        (2, 4, None, ""),
        (5, 8, "Ben", "London calling"),
    ]
    assert words(transcript.segments[2]) == [(" Lon", 5, 5.5), ("don", 5.5, 5.75), (" calling", 6.75, 7.5)]


def test_the_older_substation_format_and_fields_in_another_order(saved):
    text = "[Events]\nFormat: Marked, End, Start, Actor, Text\n"
    text += "Dialogue: Marked=0, 0:00:02:50, 0:00:01:00,Ann,Hi, you\n"
    assert rows(load(saved(text))) == [(1, 2.5, "Ann", "Hi, you")]


def test_sbv(saved):
    assert rows(load(saved(SBV))) == [
        (1, 2.5, "ANN", "Who is it at this hour?"),
        (5, 8, "BEN", "It's me, Ben."),
    ]


@pytest.mark.parametrize("format", SAMPLES)
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: ("\ufeff" + text.replace("\n", "\r\r\n")).encode("utf-16-be"),
        lambda text: ("Episode 1: Pilot\nExported today\n\n" + text).encode(),
        lambda text: ("\n\n" + text.replace("\n", " \t\n") + "\n\n\x1a").encode(),
        lambda text: text.strip().encode(),
    ],
    ids=["Notepad", "old Mac", "doubled returns", "title", "blanks", "no last line end"],
)
def test_a_file_reads_the_same_however_it_was_saved(saved, format, resave):
    assert replace(load(saved(resave(SAMPLES[format]))), notices=()) == load(saved(SAMPLES[format]))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: re.sub(r"(?m)^\d\n", "", text),
        lambda text: re.sub(r"(?m)^\d\n", "007.\n", text),
        lambda text: re.sub(r"(?m)^(\d)\n", r"\1 ", text),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("\n3\n", "\n\ufeff1\n"),
    ],
    ids=[
        "no numbers",
        "odd numbers",
        "numbers beside times",
        "no blank lines",
        "double spaced",
        "joined files",
    ],
)
def test_numbering_and_blank_lines_do_not_matter(saved, change):
    assert load(saved(change(SRT))) == load(saved(SRT))


@pytest.mark.parametrize(
    "times",
    [
        "00:01:02.500 --> 00:01:04.000",
        "0:1:2,5-->0:1:4",
        "01:02,50 -> 01:04,00",
        "00:01:02:500 –> 00:01:04:000",
        "00.01.02,500 → 00.01.04,000",
        "00: 01: 02, 500 --> 00：01：04，000",
        "00:00:62,500000 --> 00:01:03,1000",
        "01:02.50 --> 01:04.0",
        "01:02:500 --> 01:04:000",
    ],
)
def test_spellings_of_a_time(saved, times):
    assert rows(load(saved(f"1\n{times}\nHello.\n"))) == [(62.5, 64, None, "Hello.")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SRT.replace("00:00:05,250", "00:0O:05,250"), "times in line 6 can't be read"),
        (SRT.replace("00:00:01,000", "00:0O:01,000"), "times in line 2 can't be read"),
        (SRT.replace("00:00:03,000", "00:00:03:12"), "00:00:03:12 in line 6 may end in frames"),
        (SRT.replace("01:00:09,200", "9999:00:09,200"), "line 16"),
        (SBV.replace("08.000", "08.f00"), "line 5 can't be read; write them as in 0:01:02.500,0"),
        (SBV.replace("0:00:01.000", "0:0O:01.000"), "line 1 can't"),
        (SBV.replace("05.000,", "05.000 "), "line 5 can't"),
        (SBV.replace(",0:00:08.000", ""), "line 5 can't"),
        (SBV.replace("\n\n", "\n").replace("08.000", "o8.000"), "line 4 can't"),
        (SRT.replace("03,000 -->", "03,000 --"), "line 6 can't"),
        (SRT.replace("02,500", "02,5 00"), "line 2 can't"),
        (VTT.replace("00:02.500", "00:o2.500"), "line 11 can't"),
        (ASS.replace("0:00:08.00", "0:00:o8.00"), "Line 15 is not a whole cue"),
        (ASS + "Dialogue: 0,0:00:09.00", "Line 16 is not a whole cue"),
        ("Just some words.", "no cues with times.*stillvoice align"),
    ],
)
def test_what_cannot_be_read_is_located(saved, text, cause):
    with pytest.raises(FileError, match=rf"file\.txt.*{cause}"):
        load(saved(text))


@pytest.mark.parametrize(
    ("texts", "speakers"),
    [
        (["Ann Lee: Hi.", "More.", "Ben: Yes."], ["Ann Lee", "Ann Lee", "Ben"]),
        (["[SPEAKER_00]: Hi.", "[SPEAKER_01]: Yes."], ["SPEAKER_00", "SPEAKER_01"]),
        (["(speaker 0) Hi.", "(speaker 1) Yes."], ["speaker 0", "speaker 1"]),
        (["Hi.", "MAN: Who?", "Me."], [None, "MAN", None]),
        (["MAN: Hi.", "Who?", "MAN: Me."], ["MAN", None, "MAN"]),
        (["Hi.", "Remember: no.", "It said: 10:30.", "Go."], [None] * 4),
    ],
    ids=["ours", "WhisperX", "whisper.cpp", "unseen", "unseen first", "no labels"],
)
def test_labels_become_speakers_and_are_written_again_as_they_were(saved, texts, speakers):
    transcript = load(saved(srt_of(*texts)))
    assert [segment.speaker for segment in transcript.segments] == speakers
    assert not any(name in transcript.text for name in filter(None, speakers))
    assert render(transcript, "srt").decode() == srt_of(*texts)


def test_a_mistyped_time_in_the_only_cue_is_located(saved):
    with pytest.raises(FileError, match="line 1 can't"):
        load(saved("0:00:01.000,0:00:02.f00\nHello.", "file.sbv"))


def test_times_that_are_spoken_of_stay_text(saved):
    texts = ["1:02:03.456", "Her laps were\n1:23.456, 1:24.001", "10:30 - 11:30"]
    assert load(saved(srt_of(*texts))).text == " ".join(texts).replace("\n", " ")


def test_a_cue_that_ends_before_it_starts_is_located(saved):
    (notice,) = load(saved(SRT.replace("00:00:03,000", "00:00:30,000"))).notices
    assert "line 6 ends before it starts" in notice.message


@pytest.mark.parametrize(
    ("written", "times"),
    [
        (["0:0:0.0 --> 0:0:1.40", "0:0:1.80 --> 0:0:1.760"], [(0, 1.04), (1.08, 1.76)]),
        (["0:0:4.20 --> 0:0:6.310"], [(4.02, 6.31)]),
        (["00:00:01,80 --> 00:00:01,765"], [(1.08, 1.765)]),
        (["0:0:1.5 --> 0:0:2.25", "0:0:3.125 --> 0:0:4.0"], [(1.5, 2.25), (3.125, 4)]),
        (["0:0:1.50 --> 0:0:2.050"], [(1.5, 2.05)]),
    ],
)
def test_the_whole_file_says_whether_milliseconds_are_padded(saved, written, times):
    text = "WEBVTT\n\n" + "".join(f"{line}\nHello.\n\n" for line in written)
    assert [row[:2] for row in rows(load(saved(text)))] == times
    moved = [*times[:-1], (times[-1][0], 9.007)]
    assert [row[:2] for row in rows(load(saved(parse_subtitles(text).with_times(moved))))] == moved


@pytest.mark.thorough
@pytest.mark.parametrize(
    "cue",
    [
        "0:01,000 --> 0:02,000\nA\n",
        "0:00:01.000,0:00:02.000\nA\n",
        "Dialogue: 0,0:00:01.00,0:00:02.00,,,,,,,A\n",
    ],
)
def test_too_many_cues_or_lines_are_refused(cue):
    with pytest.raises(FileError, match="cues; split it"):
        parse_subtitles(cue * (MAX_CUES + 1))
    with pytest.raises(FileError, match="lines; split it"):
        parse_subtitles(cue + "\n" * MAX_LINES)


def test_youtubes_rolling_captions_give_each_word_once(saved):
    text = (
        "WEBVTT\nKind: captions\n\n00:00:01.000 --> 00:00:02.990 align:start position:0%\n \n"
        "so<00:00:01.500><c> what</c>\n\n00:00:02.990 --> 00:00:03.000\nso what\n \n\n"
        "00:00:03.000 --> 00:00:04.990\nso what\ndid<00:00:04.000><c> you</c>\n\n"
        "00:00:04.990 --> 00:00:05.000\ndid you\n \n\n00:00:05.000 --> 00:00:06.000\ndid you\nfind\n"
    )
    transcript = load(saved(text))
    assert transcript.text == "so what did you find"
    assert words(transcript.segments[1]) == [(" did", 3, 4), (" you", 4, 4.99)]


@pytest.mark.parametrize(
    ("format", "option"),
    [("srt", "highlight_words"), ("vtt", "highlight_words"), ("vtt", "word_marks"), ("ass", "word_marks")],
)
def test_word_times_come_back_from_marks_and_highlights(saved, format, option):
    said = spoken("So, what did you find?", 1, 0.4, speaker="Ann Lee")
    (segment,) = load(saved(render(transcript_of(said), format, SubtitleStyle(**{option: True})))).segments
    assert (segment.speaker, words(segment)) == ("Ann Lee", words(said))


def test_a_word_that_is_really_repeated_is_kept(saved):
    assert load(saved(srt_of("No.", "No.", "No."))).text == "No. No. No."


@pytest.mark.parametrize("format", ["srt", "vtt", "ass"])
@settings(max_examples=30)
@given(transcript=orderly_transcripts().filter(lambda transcript: transcript.segments))
def test_our_own_subtitles_are_read_and_written_unchanged(saved, format, transcript):
    written = render(transcript, format)
    assert render(load(saved(written)), format) == written


@pytest.mark.parametrize("format", SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_new_times_change_nothing_else(saved, format, encoding):
    original = ("\n\n" + SAMPLES[format]).replace("\n", " \r\n").encode(encoding)
    file, text = read_subtitles(saved(original), encoding)
    later = file.with_times([(cue.start.seconds + 10, cue.end.seconds + 10) for cue in file.cues])
    moved = re.sub(r":0(\d[.,]\d)", r":1\1", original.decode(encoding))
    assert later.encode(text.encoding) == moved.encode(encoding) != original


def test_a_new_time_gains_the_hours_and_digits_that_it_needs():
    file = parse_subtitles("59:58 -> 59:59.5\nHello.")
    assert file.with_times([(3599.25, 3601)]) == "59:59,250 -> 01:00:01.000\nHello."


_LINES = [line for sample in SAMPLES.values() for line in sample.splitlines()]
_PARTS = st.sampled_from([*"<>{}\\,:&-1 \n", "\\k5", "<00:02.000>", "<v A>", "<u>", "A: ", "田", "א", "\x00"])


@given(st.lists(st.sampled_from(_LINES).map("{}\n".format) | _PARTS, max_size=25).map("".join))
def test_any_file_is_refused_or_exports_and_retimes(saved, text):
    try:
        transcript = load(saved(text), encoding="utf-8")
    except FileError:
        return
    style = SubtitleStyle(word_marks=True)
    assert all(isinstance(render(transcript, name, style), bytes) for name in FORMATS if name != "docx")
    assert len(pysubs2.SSAFile.from_string(render(transcript, "ass").decode(), "ass")) <= len(
        transcript.segments
    )
    if file := parse_subtitles(text):
        again = parse_subtitles(file.with_times([(70.25, 71.5)] * len(file.cues)))
        assert [(cue.start.seconds, cue.end.seconds) for cue in again.cues] == [(70.25, 71.5)] * len(
            file.cues
        )
