import json
from datetime import date
from pathlib import Path

import docx
import pytest

from stillvoice import Segment, Transcript, TranscriptLibrary, exports
from stillvoice.library import Library
from stillvoice_app.base.window_lock import WindowLock
from tests.support.clips import clip_path, clip_text, word_error_rate
from tests.support.command_line import names_in, run
from tests.support.subtitle_files import ASS
from tests.support.transcripts_to_edit import spoken, transcript_of


def test_repair_leaves_a_sound_library_alone_and_names_what_a_damaged_one_lost(home):
    with Library() as library:
        library.add(transcript_of("kept"), None)
        library.add(transcript_of("first", "second"), None, "The mayor")
    assert run("library", "repair") == (0, "The library is sound, and holds 2 transcripts.\n", "")
    library.path.write_bytes(library.path.read_bytes().replace(b'"text":" second', b"?" * 15))
    summary, loss = run("library", "repair").out.splitlines()
    assert "1 transcript is whole. 1 is not." in summary and str(next(home.glob("*damaged*"))) in summary
    assert loss == "“The mayor” has lost 1 of its 2 segments."


def test_repair_waits_for_the_window_to_close():
    window = WindowLock()
    assert window.take()
    assert "close it" in run("library", "repair").errors[0]
    window.release()
    assert run("library", "repair").status == 0
    assert run("library").status == 2


@pytest.fixture
def filled(tmp_path):
    library = TranscriptLibrary()
    talk = Transcript(
        (spoken("Mind the", 61, speaker="Ann"), spoken("gap.", 63), Segment(64, 65, " ")), duration=70
    )
    library.add(talk, tmp_path / "a.mp3", title="Zoë/1", folder="Tube")
    library.add(transcript_of("A gap \x1b]0;year\x9b."), title="zoë/1")
    return library


def as_json(*arguments):
    result = run("library", *arguments, "--json")
    assert (result.status, result.err) == (0, "")
    return json.loads(result.out)


def test_list_and_search_print_titles_and_nothing_that_steers_a_terminal(filled, tmp_path):
    today = date.today()
    assert run("library", "list").out == f"2  {today}  0:10  en  zoë/1\n1  {today}  1:10   -  Zoë/1  [Tube]\n"
    (entry,) = as_json("list", "--folder", "tube", "--sort", "Title")
    assert (entry["id"], entry["title"], entry["media"]) == (1, "Zoë/1", str(tmp_path / "a.mp3"))
    assert run("library", "search", "the", "gap").out == "1  1:01  Zoë/1  |  Ann: Mind the gap.\n"
    assert as_json("search", "ann") == [
        {"entry_id": 1, "title": "Zoë/1", "start": 61, "snippet": "Ann", "kind": "speaker", "speaker": None}
    ]
    status, out, err = run("library", "search", "gap", "--limit", 1)
    assert (status, out.count("\n")) == (0, 1) and "raise --limit" in err and not {"\x1b", "\x9b"} & set(out)
    assert as_json("search", "absent") == []


def test_export_gives_each_transcript_its_own_files(filled, tmp_path):
    out = tmp_path / "out"
    for _ in range(2):
        saved = as_json("export", "--all", "--format", "txt,srt", "-o", out, "--overwrite")
    assert [[Path(file).name for file in one["files"]] for one in saved] == [
        ["Zoë_1.txt", "Zoë_1.srt"], ["zoë_1 (2).txt", "zoë_1 (2).srt"],
    ]  # fmt: skip
    assert len(names_in(out)) == 4 and "Mind the" in (out / "Zoë_1.txt").read_text("utf-8")
    result = run("library", "export", 1, "--format", "docx", "--layout", "report", "-o", out)
    assert docx.Document(result.out.strip()).paragraphs[0].text == "Zoë/1"
    assert [one["id"] for one in as_json("export", "--folder", "Tube", "-o", out)] == [1]


def test_export_keeps_an_imported_drawing(tmp_path):
    (source := tmp_path / "signs.ass").write_text(ASS, "utf-8")
    TranscriptLibrary().add(exports.load(source))
    result = run("library", "export", 1, "--format", "ass", "-o", tmp_path / "out")
    assert "m 0 0 l 9 0 9 9" in Path(result.out.strip()).read_text("utf-8")


def test_backup_and_restore_work_while_the_window_is_open(filled, tmp_path):
    window, backup = WindowLock(), tmp_path / "all.zip"
    assert window.take()
    assert as_json("backup", "-o", backup) == {"file": str(backup), "transcripts": 2}
    with Library() as library:
        library.replace(1, transcript_of("other words"))
        library.delete(2)
    summary, advice = run("library", "restore", backup).out.splitlines()
    assert summary.startswith("Added 1 transcript.") and "“Zoë/1”" in summary and "--keep-both" in advice
    assert as_json("restore", backup, "--keep-both") == {
        "people": [],
        "added": [4],
        "present": 1,
        "differing": [],
        "damaged": [],
    }
    window.release()
    assert as_json("repair") == {"whole": 3, "losses": [], "kept": None, "repaired": False}


def test_mistakes_are_named_before_anything_is_written(filled, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for command, message in [
        ("library export -o out", "either their ids"),
        ("library export 1 --all -o out", "either their ids"),
        ("library export 1 9 -o out", "no transcript 9"),
        ("library export 1 -o out.docx", "takes a folder"),
        ("library export 1 -o out --format pdf", "pdf"),
        ("library list --folder Bus", "'Tube'"),
        ("library list --sort size", "longest"),
        ("library search gap --limit 0", "1 or more"),
        ("library backup -o .", "is a folder"),
        ("library restore absent.zip", "absent.zip"),
        ("transcribe a.mp3 --library-folder Tube", "add --to-library"),
    ]:
        result = run(*command.split())
        assert result.status == 1 and message in result.errors[-1], command
    assert names_in(tmp_path) == []


@pytest.mark.thorough
def test_a_transcription_goes_to_the_library_once(tmp_path):
    command = "transcribe", clip_path("check_a"), "--model", "tiny", "--language", "en", "-o", tmp_path
    run(*command)
    first = run(*command, "--skip-existing", "--to-library", "--library-folder", "Checks")
    second = run(*command[:-2], "--to-library")
    (entry,) = TranscriptLibrary().entries()
    assert (entry.title, entry.media, entry.folder) == ("check_a", clip_path("check_a"), "Checks")
    assert "transcript 1 of the library" in first.err and "already" in second.err
    assert names_in(tmp_path) == ["check_a.txt"] and word_error_rate(clip_text("check_a"), second.out) < 0.2


@pytest.mark.parametrize(
    ("sound", "spoilt"),
    [
        (b'"text":" spoilt', b"?" * 15),
        (b'"text":" spoilt', b'"text":" \xff\xfe\xff\xfe\xff\xfe'),
        (b'"text":" spoilt', b'"tuxt":" spoilt'),
        (b'"text":" spoilt', None),  # its whole page
        (b'{"model":"odd"}', b'{"model":?odd"}'),
        (b'{"folder":"Odd"}', b'{"folder"?"Odd"}'),
    ],
)
def test_one_damaged_transcript_is_named_and_holds_up_no_other(tmp_path, monkeypatch, sound, spoilt):
    library = TranscriptLibrary()
    library.add(transcript_of("one"), title="First")
    filler = [spoken("word " * 90)] * 3
    library.add(Transcript((*filler, spoken("spoilt"), *filler), model="odd"), title="Hurt", folder="Odd")
    library.add(transcript_of("three"), title="Last")
    path = Library(lazy=True).path
    content = path.read_bytes()
    page = content[content.index(sound) // 4096 * 4096 :][:4096]
    path.write_bytes(content.replace(sound, spoilt) if spoilt else content.replace(page, bytes(4096)))
    exported = run("library", "export", "--all", "-o", str(tmp_path / "out"), "--json")
    backed_up = run("library", "backup", "-o", str(tmp_path / "all.zip"), "--json")
    for result in exported, backed_up:
        assert result.status == 1 and "“Hurt”" in result.err
    assert sorted(names_in(tmp_path / "out")) == ["First.txt", "Last.txt"]
    assert len(json.loads(exported.out)) == json.loads(backed_up.out)["transcripts"] == 2
    monkeypatch.setenv("STILLVOICE_HOME", str(tmp_path / "new"))
    assert library.restore(tmp_path / "all.zip").added == [1, 2]
    assert library.restore(path).damaged == ["Hurt"]
