from dataclasses import replace

from stillvoice import Highlight
from stillvoice.exports import load, save
from stillvoice.library import Library
from tests.support.transcripts_to_edit import transcript_of

MARKS = (Highlight(0.5, 1.4, "left home", "Why?\nAsk 田中."), Highlight(10.0, 10.4, "Yes."))
PLAIN = transcript_of("I left home then.", "Yes.")


def test_highlights_are_stored_backed_up_and_exported(tmp_path):
    with Library(tmp_path / "library.sqlite") as library:
        entry_id = library.add(PLAIN, None)
        library.save_highlights(entry_id, MARKS)
    with Library(tmp_path / "library.sqlite") as library:
        marked = library.load(entry_id)
        assert marked == replace(PLAIN, highlights=MARKS) == library.snapshot(entry_id).transcript()
        assert library.entry(entry_id).edited
        assert library.details(library.add(load(save(marked, tmp_path / "a.json")), None)).highlights == MARKS
