"""A stored notice keeps its template and values, so that it can be shown in any language."""

import json
import sqlite3
from contextlib import closing

import pytest

from stillvoice import FileError, Notice, TranscriptLibrary, exports
from stillvoice.library import Library, database, records, snapshots
from stillvoice.library.repair import repair
from stillvoice_models.base.phrases import Phrase, counted, phrase, phrase_to_dict, sentences
from tests.support.transcripts_to_edit import transcript_of

PLAIN = "An earlier release wrote this."
UNTOUCHED = sentences(
    counted("{count} place", "{count} places", 1200), phrase("{names}", names=[phrase("Ann"), "Ben"])
)
NAMING = sentences(phrase("It ends at “{term}”.", term="Laura"), phrase("Shorten it."))
#: Its English is "The file is empty.".
HIDING = FileError.about(phrase("{file} is empty.", file="Laura.wav")).brief


def noting(*messages, said="Ask Laura"):
    return transcript_of(said, notices=tuple(Notice("device", message, 1.0, 2.0) for message in messages))


def kept(transcript):
    return [(notice, phrase_to_dict(notice.message)) for notice in transcript.notices]


TALK = noting(PLAIN, UNTOUCHED, NAMING, HIDING)


def test_it_is_saved_and_outlasts_other_changes():
    with Library() as library:
        entry_id = library.add(TALK, None, phrase("Talk"))
        library.add_passage_model(entry_id, "base")
        assert kept(library.load(entry_id)) == kept(TALK)
        assert kept(snapshots.from_text(library.snapshot(entry_id).to_text()).transcript()) == kept(TALK)
        library.replace(entry_id, noting())
        library.swap_back(entry_id)
        assert kept(library.load(entry_id)) == kept(TALK)


def test_it_comes_back_from_a_backup(tmp_path):
    library = TranscriptLibrary()
    entry_id = library.add(TALK)
    library.backup(tmp_path / "all.zip")
    assert library.restore(tmp_path / "all.zip").present == 1
    with Library() as opened:
        opened.delete(entry_id)
    (restored,) = library.restore(tmp_path / "all.zip").added
    assert kept(library.load(restored)) == kept(TALK)


def test_it_comes_back_in_a_repair():
    entry_id = TranscriptLibrary().add(TALK)
    database.default_path().write_bytes(b"damaged")
    (loss,) = repair(database.default_path()).losses
    assert isinstance(loss, Phrase) and kept(TranscriptLibrary().load(entry_id)) == kept(TALK)


@pytest.mark.parametrize("stored", [7, {"template": "{a}"}, {"template": "{a}", "values": {"a": None}}])
def test_one_that_is_not_understood_leaves_the_english(stored):
    details = json.dumps({"notices": [{"kind": "device", "message": PLAIN, "phrase": stored}]})
    assert kept(records.decode_details(details, None, 0.0)) == [(Notice("device", PLAIN), None)]


def test_a_replaced_name_leaves_its_values_and_undo_brings_them_back():
    library = TranscriptLibrary()
    library.replace("Laura", "Eve", [entry_id := library.add(TALK)])
    renamed = noting(PLAIN, UNTOUCHED, "It ends at “Eve”. Shorten it.", "The file is empty.")
    assert kept(library.load(entry_id)) == kept(renamed)
    library.undo_replace()
    assert kept(library.load(entry_id)) == kept(TALK)


@pytest.mark.parametrize("message", [NAMING, HIDING])
def test_a_name_that_is_only_in_a_notice_is_found_and_erased(message):
    library = TranscriptLibrary()
    entry_id = library.add(noting(message, said="Nobody is named"))
    assert [mention.kind for mention in library.replace("Laura", "Eve", all=True).mentions] == ["detail"]
    library.clear_history(all=True)
    assert b"Laura" not in exports.render(library.load(entry_id), "json")
    with closing(sqlite3.connect(database.default_path())) as db:
        assert "Laura" not in "".join(db.iterdump())
