"""The stored samples. Those of version 1 were made by the first release."""

import shutil

import pytest

from stillvoice.library import Library
from stillvoice.library.repair import count_if_sound
from stillvoice.library.restoring import restore
from tests.support.paths import FORMATS


def found(library, *queries):
    return [(hit.title, hit.kind, hit.start) for query in queries for hit in library.search(query)]


def test_a_corrected_library_of_version_1_opens_whole_and_is_searched_like_a_new_one(tmp_path):
    with Library(shutil.copy(FORMATS / "library-1-edited.sqlite", tmp_path)) as library:
        assert {(e.id, e.title, e.edited): library.load(e.id).text for e in library.entries()} == {
            (1, "Harbour", True): "Where did you live? By the harbour. It was loud. Very loud.",
            (3, "Köln", False): "Guten Tag. Auf Wiedersehen.",
        }
        assert found(library, "harbour it was loud very", "tag auf", "koln", "zoe", "loud guten") == [
            ("Harbour", "text", 11.0), ("Köln", "text", 0.5), ("Köln", "title", 0.0),
            ("Harbour", "speaker", 10.0),
        ]  # fmt: skip
    assert count_if_sound(library.path) == 2


@pytest.mark.parametrize("sample", ["library-2-folders.sqlite", "library-2.zip"])
def test_version_2_opens_with_its_folders_links_and_notes(tmp_path, sample):
    zipped = sample.endswith(".zip")
    with Library(None if zipped else shutil.copy(FORMATS / sample, tmp_path)) as library:
        if zipped:
            restore(library, FORMATS / sample)
        facts = [(entry.folder, entry.call, entry.translation_of) for entry in library.entries()]
        assert facts == [("Köln", True, 1), ("Köln", True, None)]
        assert found(library, "tag wie", "greeting") == [("Call", "text", 0.5), ("Call", "note", 0.0)]
        assert library.attachment(1, "bookmark", dict)["seconds"] == 10.5


def test_an_index_of_the_first_release_is_searched_in_the_other_script(tmp_path):
    with Library(shutil.copy(FORMATS / "library-1.sqlite", tmp_path)) as library:
        assert library.search("东京") == library.search("東京") != []
