import time

from stillvoice.library import Library
from stillvoice.library.filing import file_transcript, filed_since
from tests.support.transcripts_to_edit import spoken, transcript_of


def test_a_redo_replaces_only_its_own_recordings_uncorrected_transcript(tmp_path):
    talk, old, new = tmp_path / "talk.wav", transcript_of("old"), transcript_of("new")
    with Library() as library:
        plain, corrected = library.add(old, talk, "plain"), library.add(old, talk, "corrected")
        other = library.add(old, tmp_path / "other.wav")
        library.save_edits(corrected, old.segments, [spoken("mine")], 1)
        for redo_of in (plain, corrected, other, 99):
            file_transcript(library, new, talk, f"for {redo_of}", redo_of)
        assert {entry.title: library.load(entry.id).text for entry in library.entries()} == {
            "plain": "new", "corrected": "mine", "corrected (redone)": "new", "other": "old", "for 3": "new",
            "for 99": "new",
        }  # fmt: skip


def test_only_an_entry_made_since_the_job_began_is_its_own(tmp_path):
    with Library() as library:
        entry_id = file_transcript(library, transcript_of("one"), talk := tmp_path / "talk.wav")
        assert filed_since(library, talk, time.time() - 60) == entry_id
        assert filed_since(library, talk, time.time() + 60) is None
        assert filed_since(library, tmp_path / "other.wav", 0) is None
