import pytest

from stillvoice import OptionError, TranscriptLibrary
from tests.support.transcripts_to_edit import transcript_of


def test_a_program_adds_lists_searches_loads_and_moves_its_library(home, tmp_path, monkeypatch):
    library, talk = TranscriptLibrary(), transcript_of("The tide is high.")
    first = library.add(talk, str(tmp_path / "b.mp3"), folder="Coast")
    library.add(transcript_of("High prices."), title="a")
    assert [entry.title for entry in library.entries(order="oldest")] == ["b", "a"]
    assert [hit.entry_id for hit in library.search("high", folder="coast")] == [first]
    assert library.load(first) == talk and len(list(home.glob("library-backup/*"))) == 2
    for absent in (3, 10**30):
        with pytest.raises(OptionError, match=f"no transcript {absent}"):
            library.load(absent)
    assert library.backup(tmp_path / "all.zip") == 2
    monkeypatch.setenv("STILLVOICE_HOME", str(tmp_path / "another"))
    assert library.load(library.restore(tmp_path / "all.zip").added[0]) == talk
