import json
import math
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice.doubts import Place
from stillvoice.errors import StillvoiceError
from stillvoice.library import Library, MissingEntry, segment_rows
from stillvoice.transcript import FixedCue, Notice, Segment, Transcript, Word
from tests.support.paths import FORMATS
from tests.support.transcripts_to_edit import spoken, transcript_of

SAMPLE = FORMATS / "library-1.sqlite"
FULL = Transcript(
    (
        Segment(
            0.5, 1.5, " Grüße 😀", (Word(" Grüße", 0.5, 1.0, 0.25), Word(" 😀", 1.0, 1.5)), language="de",
            speaker="Host", flags=("repetition",), avg_logprob=-0.5, no_speech_prob=0.125, temperature=0.2,
        ),
        Segment(2.0, 3.0, "東京"),
    ),
    language="de", language_probability=0.75, duration=4.0, model="tiny", device="cpu",
    notices=(Notice("missed_speech", "Speech without text.", 3.0, 4.0),),
)  # fmt: skip


@pytest.fixture
def library():
    with Library() as opened:
        yield opened


def test_everything_survives_reopening(home, tmp_path):
    with Library() as library:
        entry_id = library.add(FULL, tmp_path / "Šimon 田中.mp3")
    with Library(home / "library.sqlite") as library:
        (entry,) = library.entries()
        assert library.load(entry_id) == FULL
    assert (entry.title, entry.media, entry.duration) == ("Šimon 田中", tmp_path / "Šimon 田中.mp3", 4.0)


@pytest.mark.parametrize("version", [1, 2])
def test_each_stored_format_opens(tmp_path, version):
    with Library(shutil.copy(FORMATS / f"library-{version}.sqlite", tmp_path)) as library:
        assert library.load(1) == library.snapshot(1).transcript() == FULL
        assert [hit.start for hit in library.search("grusse")] == [0.5]
        library.save_edits(1, FULL.segments, FULL.segments[1:], library.entry(1).revision)
        assert library.snapshot(1).transcript().text == "東京"
        if version == 2:
            assert library.entry(2).partial and library.entry(2).job == "first try"
            assert library.attachment(2, "places_to_check", list[Place])[0].start == 0.5
            library.swap_back(2)
            assert library.load(2).text == "an earlier text"


def test_every_field_is_stored_by_name(library):
    cue = FixedCue("<i>a</i>", "vtt", "line:0")
    segment = Segment(0, 1, "a", speaker="A", speaker_probability=0.5, cue=cue, avg_logprob=-math.inf)
    transcript = Transcript((segment,), track=2, subtitle_header="WEBVTT")
    assert library.snapshot(library.add(transcript, None)).transcript() == transcript
    with closing(sqlite3.connect(library.path)) as db:
        (details,) = db.execute("SELECT details FROM entries").fetchone()
    assert json.loads(details) == {"track": 2, "subtitle_header": "WEBVTT"}


def test_the_first_release_named_the_track_only_in_a_notice(tmp_path):
    path = shutil.copy(SAMPLE, tmp_path)
    message = "Used audio track 3 (track 7) of 4; choose a track to hear another."
    with closing(sqlite3.connect(path)) as db, db:
        notices = json.dumps([["track", message, None, None]])
        db.execute("UPDATE entries SET details = json_set(details, '$.notices', json(?))", (notices,))
    with Library(path) as library:
        assert library.load(1) == replace(FULL, notices=(Notice("track", message),), track=3)


def test_rename_relink_and_replace(library, tmp_path):
    entry_id = library.add(transcript_of("before"), None)
    library.rename(entry_id, " '); DROP TABLE entries;\n-- ")
    library.relink(entry_id, tmp_path / "odd\udcff.wav")
    library.replace(entry_id, FULL)
    entry = library.entry(entry_id)
    assert (entry.title, entry.language) == ("'); DROP TABLE entries; --", "de")
    assert entry.media == tmp_path / "odd\udcff.wav"
    assert (library.load(entry_id), library.search("before")) == (FULL, [])
    with pytest.raises(StillvoiceError, match="blank"):
        library.rename(entry_id, " ")


def test_a_deleted_id_is_never_used_again(library):
    library.delete(gone := library.add(FULL, None))
    assert library.add(FULL, None) != gone
    for use in (library.load, library.delete, lambda entry_id: library.replace(entry_id, FULL)):
        with pytest.raises(MissingEntry):
            use(gone)


@settings(max_examples=30)
@given(
    st.lists(
        st.lists(st.tuples(st.integers(0, 8), st.integers(0, 2), st.integers(0, 3)), max_size=3), max_size=6
    )
)
def test_saved_edits_equal_the_draft(library, monkeypatch, saves):
    monkeypatch.setattr(segment_rows, "POSITION_STEP", 2)  # so that positions run out
    stored = list(transcript_of("w0", "w1", "w2", "w3").segments)
    entry_id = library.add(Transcript(tuple(stored)), None)
    revision, numbers = library.entry(entry_id).revision, iter(range(4, 999))
    for splices in saves:
        draft = list(stored)
        for first, removed, added in splices:
            draft[first : first + removed] = [spoken(f"w{next(numbers)}") for _ in range(added)]
        revision, stored = library.save_edits(entry_id, stored, draft, revision), draft
    assert list(library.snapshot(entry_id).transcript().segments) == stored
    assert [hit.snippet for hit in library.search("w0")] == [s.text[1:] for s in stored if s.text == " w0"]
    library.delete(entry_id)


def test_saving_one_edit_leaves_the_other_rows_alone(library):
    transcript = transcript_of("one", "two", "three")
    entry_id = library.add(transcript, None)
    first, second, third = transcript.segments
    library.save_edits(entry_id, transcript.segments, [replace(first, speaker="A"), second, third], 1)
    db = sqlite3.connect(library.path)
    assert db.execute("SELECT id FROM segments ORDER BY position").fetchall() == [(4,), (2,), (3,)]
    db.close()
    assert library.entry(entry_id).edited


def test_edits_and_a_text_that_replaced_theirs_meanwhile_are_both_kept(library):
    old = transcript_of("one", "two")
    entry_id = library.add(old, None)
    library.replace(entry_id, transcript_of("eins", "zwei", "drei"))
    edited = (old.segments[0], spoken("too", 10))
    library.save_edits(entry_id, old.segments, edited, 1)
    assert library.load(entry_id).segments == edited
    assert [library.load(entry.id).text for entry in library.entries()] == ["eins zwei drei", "one too"]


def test_a_replacement_is_undone_and_redone_with_its_attachments(library):
    entry_id = library.add(FULL, None)
    library.attach(entry_id, "marks", [1, 2])
    library.replace(entry_id, new := transcript_of("new"))
    assert library.entry(entry_id).replaced and library.attachment(entry_id, "marks", list) is None
    library.save_edits(entry_id, new.segments, [spoken("corrected")], library.entry(entry_id).revision)
    library.swap_back(entry_id)
    assert (library.load(entry_id), library.attachment(entry_id, "marks", list)) == (FULL, [1, 2])
    assert not library.entry(entry_id).edited and library.search("grusse")
    library.swap_back(entry_id)
    assert library.load(entry_id).text == "corrected" and library.entry(entry_id).edited
