"""Replacing a name in many transcripts, taking that back, and clearing the history."""

import gzip
import json
import shutil
import zipfile

import pytest

from stillvoice import Highlight, OptionError, StillvoiceError, Transcript, TranscriptLibrary
from stillvoice.editing.substitution import Substitution
from stillvoice.library import Library, database, replacements
from stillvoice.library.replacing import Replacing
from tests.support.paths import ROOT
from tests.support.transcripts_to_edit import spoken, transcript_of

FORMATS = ROOT / "tests" / "fixtures" / "formats"
TALK = Transcript(
    (spoken("Ask Laura now", speaker="Ben"), spoken("Yes", 5, speaker="Laura"), spoken("Laura's", 9)),
    highlights=(Highlight(0, 0.9, "Ask Laura", "laura laughs"),),
)


@pytest.fixture
def library():
    made = TranscriptLibrary()
    for title, folder in ("With Laura", "Pilot"), ("Second", "Pilot"), ("Third", ""):
        made.add(TALK, title=title, folder=folder)
    return made


def state(library):
    return [(entry.title, entry.edited, library.load(entry.id)) for entry in library.entries()]


def test_a_folder_is_replaced_and_undone_as_one_step(library):
    before = state(library)
    preview = library.replace("Laura", "Eve", folder="pilot", dry_run=True)
    assert state(library) == before
    assert library.replace("Laura", "Eve", folder="Pilot") == preview
    assert [m.kind for m in preview.mentions if m.entry_id == 1] == [
        "title",
        "speaker",
        "text",
        "text",
        "note",
    ]
    assert "other transcripts: “Third”" in preview.remains
    assert {hit.entry_id for hit in library.search("Laura")} == {3}
    assert {hit.kind for hit in library.search("Eve")} == {"title", "speaker", "text", "note"}
    assert [hit.entry_id for hit in library.search("ask eve now yes")] == [2, 1]
    assert library.undo_replace().entry_ids == [1, 2]
    assert state(library) == before and not library.search("Eve")
    with pytest.raises(OptionError, match="no replacement"):
        library.undo_replace()


@pytest.mark.parametrize("scope", [{}, {"ids": [1], "all": True}, {"ids": [1, 9]}, {"folder": "None"}])
def test_an_unclear_choice_of_transcripts_changes_nothing(library, scope):
    before = state(library)
    with pytest.raises(OptionError):
        library.replace("Laura", "Eve", **scope)
    assert state(library) == before


def test_a_fault_in_the_last_transcript_changes_none(library):
    before = state(library)
    with Library() as opened, opened.changing() as db:
        db.execute(
            "CREATE TRIGGER fault BEFORE INSERT ON attachments WHEN new.entry = 3 "
            "BEGIN SELECT raise(FAIL, 'full'); END"
        )
    with pytest.raises(StillvoiceError):
        library.replace("Laura", "Eve", all=True)
    assert state(library) == before


def test_a_preview_that_is_out_of_date_is_not_carried_out(library):
    with Library() as opened:
        replacing = Replacing(opened, Substitution("Laura", "Eve"), [1, 2, 3])
        opened.save_edits(3, [], [spoken("Laura again")], -1)
        with pytest.raises(StillvoiceError, match="“Third” has changed"):
            replacing.carry_out(opened)
    assert not library.search("Eve")


def test_undo_keeps_later_edits_and_parts_speakers_that_became_one(library):
    assert library.replace("Laura", "Ben", [1]).taken == 1
    with Library() as opened:
        stored = opened.segments(1)
        edited = [spoken("Added", speaker="Ben"), *stored[:2], spoken("Ben's hat", 9)]
        opened.save_edits(1, stored, edited, opened.entry(1).revision)
    assert library.undo_replace().kept == 1
    assert [(s.speaker, s.text) for s in library.load(1).segments] == [
        ("Ben", " Added"), ("Ben", " Ask Laura now"), ("Laura", " Yes"), (None, " Ben's hat"),
    ]  # fmt: skip


def test_steps_are_undone_newest_first(library):
    before = state(library)
    library.replace("Laura", "Eve", all=True)
    with Library() as opened:
        first = replacements.latest(opened)
        library.replace("Eve", "P1", [2])
        with pytest.raises(OptionError, match="undo that first"):
            replacements.undo(opened, first)
    assert [library.undo_replace().new for _ in range(2)] == ["P1", "Eve"]
    assert [text for *_, text in state(library)] == [text for *_, text in before]


def test_a_backup_holds_no_replaced_name_and_keeps_other_former_texts(library, tmp_path):
    with Library() as opened:
        for entry_id in 1, 2:
            opened.replace(entry_id, TALK)  # as transcribing again does
    library.replace("Laura", "Eve", [1])
    library.backup(path := tmp_path / "all.zip")
    with zipfile.ZipFile(path) as archive:
        assert b"laura" not in archive.read("1.jsonl").lower()
    with Library() as opened:
        for entry_id in 1, 2:
            opened.remove(entry_id)
    library.restore(path)
    assert {entry.title for entry in library.entries() if entry.replaced} == {"Second"}


def test_once_the_history_is_cleared_no_file_of_the_library_holds_the_name(library):
    def holders():
        files = database.default_path().parent.glob("library*/*")
        contents = {path: gzip.decompress(path.read_bytes()) for path in files}
        contents |= {p: p.read_bytes() for p in database.default_path().parent.glob("library.sqlite*")}
        return [path for path, content in contents.items() if b"laura" in content.lower()]

    with Library() as opened:
        opened.replace(2, TALK)  # as transcribing again does
    library.replace("Laura", "Eve", all=True)
    after = state(library)
    assert len(holders()) > 3
    assert library.clear_history(all=True) == [1, 2, 3]
    assert holders() == [] and state(library) == after
    assert len(list(database.default_path().parent.glob("library-backup/*"))) == 3
    with pytest.raises(OptionError):
        library.undo_replace()


@pytest.mark.parametrize(
    ("name", "text", "offered"),
    [
        ("Laura", "Laura, Lora and Lara's, Lauras Hund at large, Linda", {"Lora", "Lara", "Lauras"}),
        ("Ann", "And Anne and an annual ant and Ann", {"Anne"}),
        ("Catherine", "Kathryn, Katherine, catering", {"Kathryn", "Katherine"}),
        ("Sean", "Shawn has seen Shaun", {"Shawn", "Shaun"}),
        ("José", "José or jose", {"jose"}),
        ("Laura Smith", "Laura Smith, Lora Smyth, Ms Smith, Laura", {"Lora Smyth", "Smith", "Laura"}),
        ("Annemarie", "Anne Marie and Marie", {"Anne Marie"}),
        ("Анна", "с Анной и у Анны", {"Анной", "Анны"}),
        ("محمد", "ومحمد هنا", {"ومحمد"}),
        ("张小明", "張小明|和|张晓明|和|张小明", {"張小明", "张晓明"}),
        ("さくら", "サクラ|です", {"サクラ"}),
    ],
)
def test_near_spellings_are_offered_and_replaced_only_if_accepted(name, text, offered):
    library = TranscriptLibrary()
    entry_id = library.add(transcript_of(text))
    assert {each.text for each in library.replace(name, "P1", all=True).near_spellings} == offered
    assert all(spelling in library.load(entry_id).text for spelling in offered)
    assert not library.replace(name, "P1", all=True, also=offered).near_spellings
    assert not any(spelling in library.load(entry_id).text for spelling in offered)


def test_a_library_of_the_first_release_is_replaced_and_undone():
    shutil.copy(FORMATS / "library-1-edited.sqlite", database.default_path())
    library = TranscriptLibrary()
    before = state(library)
    segments = [segment for *_, text in before for segment in text.segments]
    word, speaker = segments[0].text.split()[0].strip(",."), next(s.speaker for s in segments if s.speaker)
    for name in word, speaker:
        assert library.replace(name, "P1", all=True).mentions
        assert not library.replace(name, "P1", all=True, dry_run=True).mentions
        library.undo_replace()
    assert state(library) == before


def test_a_stored_patch_of_version_1_is_undone_and_a_newer_one_refused():
    library, patch = TranscriptLibrary(), json.loads((FORMATS / "replacement-1.json").read_text("utf-8"))
    library.replace("Laura", "Eve", [library.add(TALK, title="With Laura")])
    with Library() as opened:
        name = f"replacement-{replacements.latest(opened)}"
        opened.attach(1, name, patch | {"version": 2})
        with pytest.raises(StillvoiceError, match="newer"):
            library.undo_replace()
        opened.attach(1, name, patch)
    library.undo_replace()
    assert state(library) == [("With Laura", False, TALK)]
