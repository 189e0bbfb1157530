"""After a replacement, each kind of export is searched for the name, byte by byte."""

import io
import threading
import zipfile
from dataclasses import replace

import av
import numpy as np
import pytest

from stillvoice import Engine, Highlight, Notice, OptionError, TranscriptLibrary, exports
from stillvoice.exports import FORMATS, DocumentStyle, SubtitleStyle
from stillvoice.exports.document_style import LAYOUTS
from stillvoice.exports.video import save_video
from stillvoice.library import Library, exporting
from tests.support.clips import clip_path
from tests.support.media import AudioTrack, hiss, read_all, write_media
from tests.support.subtitle_files import ASS
from tests.support.transcripts_to_edit import spoken, transcript_of

SUBTITLES = {
    "srt": "1\n00:00:01,000 --> 00:00:02,000\nLAURA: I am <i>Lau</i>ra\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\nBEN: Hi,\nLaura.\n\n3\n00:00:05,000 --> 00:00:06,000\nLAURA: Hi.\n",
    "vtt": "WEBVTT - Laura\nAbout: Laura\n\nNOTE\nfor Laura\n\nREGION\nid:laura\n\n"
    'STYLE\n::cue(v[voice="Laura"]) { color: red }\n::cue(.laura) { color: red }\n\n'
    "laura-1\n00:01.000 --> 00:02.000 region:laura\n<v.laura Laura>I am <c.laura>Laura</c>\n\n"
    "00:03.000 --> 00:04.000\n<v Laura>Nothing <00:03.500>here\n",
    "ass": ASS.partition("[Events]")[0]
    .replace("Default", "Laura")
    .replace("]", "]\n; by Laura\nTitle: Laura", 1)
    + "[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
    "Comment: 0,0:00:00.00,0:00:01.00,Laura,,0,0,0,,Laura's\n"
    r"Dialogue: 0,0:00:01.00,0:00:02.00,Laura,Laura,0,0,0,laura,{ask Laura}{\i1 Laura}I am\N{\rLaura}Laura",
}


def holds_name(content):
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return any(holds_name(name.encode() + archive.read(name)) for name in archive.namelist())
    return any("laura".encode(code) in content.lower() for code in ("utf-8", "utf-16-le", "utf-16-be"))


def leaks(folder, layouts=("report",)):
    with Library() as library:
        for layout in layouts:
            formats = FORMATS if layout == "report" else ["txt", "docx"]
            style = SubtitleStyle(speaker_names=True, word_marks=layout == "report")
            list(
                exporting.export(
                    library, library.titles(), folder, formats, style, DocumentStyle(layout=layout)
                )
            )
    return {
        path.suffix[1:] for path in folder.iterdir() if holds_name(path.name.encode() + path.read_bytes())
    }


@pytest.mark.thorough
def test_no_format_or_layout_holds_it(tmp_path):
    library, recording = TranscriptLibrary(), write_media(tmp_path / "Laura_01.wav", hiss(1))
    text = transcript_of(
        "Ask Laura now",
        model="laura-tuned",
        notices=(Notice("glossary", "The model has room for only the first terms, up to “Laura”."),),
        highlights=(Highlight(0, 0.9, "Ask Laura", "LAURA\nlaughs"), Highlight(50, 51, "Laura, deleted")),
    )
    corrected = replace(spoken("Laura said", 5, speaker="Laura"), text=" She said")
    library.add(replace(text, segments=(*text.segments, corrected)), recording)
    assert leaks(tmp_path / "before") == set(FORMATS)
    outcome = library.replace("Laura", "Eve", all=True)
    assert "their files' names: “Laura_01.wav”" in outcome.remains
    assert leaks(tmp_path / "after", LAYOUTS) == set()
    # Its JSON remembers this too.
    again, document = exports.load(*tmp_path.glob("after/Eve_01*.json")), DocumentStyle(layout="report")
    assert not holds_name(exports.render(again, "docx", document=replace(document, recording=str(recording))))
    assert exports.quote(again, again.highlights[0]) == "“Ask Eve” (0:00)"


@pytest.mark.thorough
@pytest.mark.parametrize("corrected", [False, True])
@pytest.mark.parametrize("format", SUBTITLES)
def test_nor_do_the_tags_headers_and_earlier_words_of_imported_subtitles(tmp_path, format, corrected):
    (path := tmp_path / f"in.{format}").write_text(SUBTITLES[format], encoding="utf-8")
    library, text = TranscriptLibrary(), exports.load(path)
    if corrected:
        segments = (replace(s, text=" Other words", words=(), speaker="Ben") for s in text.segments)
        text = replace(text, segments=tuple(segments))
    entry_id = library.add(text)
    assert "json" in leaks(tmp_path / "before")
    library.replace("Laura", "Eve Doe", all=True)
    assert leaks(tmp_path / "after") == set() and "laura" not in repr(library.load(entry_id)).lower()
    again, now = exports.load(tmp_path / "after" / f"Untitled.{format}"), library.load(entry_id)
    assert [(s.start, s.end) for s in again.segments] == [(s.start, s.end) for s in text.segments]
    assert all(ours.text in theirs.text for ours, theirs in zip(now.segments, again.segments, strict=True))
    library.undo_replace()
    assert library.load(entry_id) == text


def test_a_backup_has_no_undo_history(tmp_path):
    library = TranscriptLibrary()
    library.replace("Laura", "Eve", [library.add(transcript_of("Ask Laura"))])
    library.backup(tmp_path / "all.zip")
    assert not holds_name((tmp_path / "all.zip").read_bytes())


@pytest.mark.thorough
@pytest.mark.parametrize("suffix", [".mkv", ".mp4", ".mov"])
def test_nor_do_the_tags_chapters_and_subtitles_of_a_video_or_its_clips(tmp_path, suffix):
    plain = write_media(tmp_path / "plain.mp4", AudioTrack(hiss(3), rate=48000), video_seconds=3)
    tagged, video, library = tmp_path / "tagged.mkv", tmp_path / "film.mkv", TranscriptLibrary()

    def copy(transcript, source, target):
        save_video(transcript, source, target, SubtitleStyle(), float, threading.Event())
        return target.read_bytes()

    with av.open(str(plain)) as source, av.open(str(tagged), "w") as out:
        out.metadata.update(title="With Laura", comment="laura")
        streams = [out.add_stream_from_template(stream) for stream in source.streams]
        streams[1].metadata.update(title="Laura's microphone", language="fra")
        second = streams[1].time_base or source.streams[1].time_base
        out.set_chapters(
            [{"id": 1, "start": 0, "end": 9, "time_base": second, "metadata": {"title": "Laura"}}]
        )
        for packet in source.demux():
            if packet.size:
                packet.stream = streams[packet.stream.index]
                out.mux(packet)
    copy(transcript_of("Laura in earlier subtitles"), tagged, video)
    entry_id = library.add(transcript_of("Nobody is named"), video)
    target = tmp_path / f"copy{suffix}"
    assert holds_name(copy(library.load(entry_id), video, target))
    assert {m.kind for m in library.replace("Laura", "Eve", all=True).mentions} == {"recording"}
    assert not holds_name(copy(library.load(entry_id), video, target))
    with av.open(str(target)) as file:
        assert len(file.chapters()) == len(file.streams.subtitles) == 1
        assert suffix == ".mov" or file.streams.audio[0].language == "fra"
    for format in "mp3", "wav", "flac":
        library.save_clip(entry_id, 0, 1, clip := tmp_path / f"clip.{format}")
        assert not holds_name(clip.read_bytes())


def test_a_clip_covers_chosen_words_and_replaced_names(tmp_path):
    library, path = TranscriptLibrary(), tmp_path / "clip.wav"
    recording = write_media(tmp_path / "in.wav", hiss(8))
    entry_id = library.add(transcript_of("so ask Laura about it in New York now"), recording)
    library.replace("Laura", "Eve", [entry_id])

    def sound(start, end):
        samples, _ = read_all(path)
        return samples[round((start - 0.35) * 16000) : round((end - 0.35) * 16000)]

    def share_of_tone(samples):
        power = np.abs(np.fft.rfft(samples * np.hanning(len(samples)))) ** 2
        return power[np.abs(np.fft.rfftfreq(len(samples), 1 / 16000) - 1000) < 20].sum() / power.sum()

    covered = library.save_clip(entry_id, 0.5, 4.4, path, silence=["new york"])
    assert covered == {"bleeped": [(1, 1.4)], "silenced": [(3, 3.9)]}
    assert share_of_tone(sound(0.9, 1.5)) > 0.9999 and not sound(2.9, 4).any()
    assert share_of_tone(sound(1.6, 2.8)) < 0.1 and sound(1.6, 2.8).std() > 0.01
    library.save_clip(entry_id, 0.5, 4.4, path, keep_names=True, overwrite=True)
    assert share_of_tone(sound(0.9, 1.5)) < 0.1
    with pytest.raises(OptionError, match="“Yrok” is not in that passage"):
        library.save_clip(entry_id, 0.5, 4.4, tmp_path / "other.wav", bleep=["Yrok"])


@pytest.mark.thorough
def test_a_model_no_longer_hears_a_bleeped_word(tmp_path):
    library, recording = TranscriptLibrary(), clip_path("sample")
    with Engine("tiny", device="cpu") as engine:
        text = engine.transcribe(recording).result()
        assert "computer" in text.text
        library.replace("computer", "P1", [entry_id := library.add(text, recording)])
        library.save_clip(entry_id, 0, text.duration, tmp_path / "clip.mp3")
        heard = engine.transcribe(tmp_path / "clip.mp3").result().text
    assert "comp" not in heard.lower() and len(heard) > 0.7 * len(text.text)
