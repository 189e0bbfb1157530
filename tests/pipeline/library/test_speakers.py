"""One person's transcripts and words, and suggestions of who a speaker is."""

import shutil
from dataclasses import replace

import pytest

from stillvoice import People, TranscriptLibrary, VoiceMatch
from stillvoice.library import Library, speakers
from tests.support.paths import FORMATS
from tests.support.people import files_holding, stored
from tests.support.sample_transcripts import spoken, transcript_of


def talk(*turns):
    return transcript_of(*(spoken(text, 10.0 * n, speaker=who) for n, (who, text) in enumerate(turns)))


def names(entry_id):
    return [segment.speaker for segment in TranscriptLibrary().load(entry_id).segments]


def test_a_search_can_be_limited_to_what_one_person_says():
    library = TranscriptLibrary()
    turns = [("Bo", "The harbour.")] * 5 + [
        ("Zoë", "The harbour froze"),
        ("Zoë", "over then"),
        ("Bo", "it did"),
    ]
    first = library.add(talk(*turns), title="Harbour")
    library.add(talk(("Zoë Ray", "No harbour.")))

    def starts(words, **more):
        return [(hit.entry_id, int(hit.start)) for hit in library.search(words, speaker="ZOË", **more)]

    assert starts("harbour") == starts("harbour", limit=1) == starts("froze over") == [(first, 50)]
    assert library.search("then it") and not starts("then it")
    assert [entry.id for entry in People().transcripts("zoe\u0308")] == [first]


@pytest.mark.parametrize("sample", sorted(path.name for path in FORMATS.glob("library-*.sqlite")))
def test_every_released_library_lists_its_speakers(tmp_path, sample):
    with Library(shutil.copy(FORMATS / sample, tmp_path)) as library:
        said = {(s.speaker, e.id) for e in library.entries() for s in library.segments(e.id) if s.speaker}
        listed = {(name, e.id) for name, _ in said for e in speakers.entries_of(library, name)}
        assert listed == said and library.entries()
        assert not any(speakers.suggestions(library, entry.id) for entry in library.entries())


def test_renaming_reaches_transcripts_on_request_and_merges_nobody():
    library, _ = TranscriptLibrary(), stored("Ann")
    alone, both = library.add(talk(("ann", "Hi."))), library.add(talk(("Ann", "Hi."), ("anna", "Ho.")))
    People().rename("Ann", "Anna")
    People().rename("Anna", "Ann")
    assert names(alone) == ["ann"]
    People().rename("Ann", "Anna", in_transcripts=True)
    assert (names(alone), names(both)) == (["Anna"], ["Ann", "anna"])


def test_a_suggestion_follows_its_person_and_the_library_never_holds_the_name(home):
    record = stored("Annabel")
    matches = VoiceMatch("Speaker 1", "Annabel", False, record.id), VoiceMatch("Speaker 2", "Bo", True)
    entry_id = TranscriptLibrary().add(replace(talk(("Speaker 1", "Hi.")), voice_matches=matches))
    assert [path.parent.name for path in files_holding(home, b"Annabel")] == ["people"]
    with Library() as library:
        People().rename("Annabel", "Ann")
        assert speakers.suggestions(library, entry_id) == [VoiceMatch("Speaker 1", "Ann", False)]
        People().forget("Ann")
        assert speakers.suggestions(library, entry_id) == []


def test_replacing_a_name_says_that_a_remembered_voice_still_has_it():
    library, _ = TranscriptLibrary(), stored("Laura Diaz")
    entry_id = library.add(talk(("Laura", "Hi.")))
    assert any(
        "voices" in place and "Laura Diaz" in place
        for place in library.replace("Laura", "P1", [entry_id]).remains
    )
