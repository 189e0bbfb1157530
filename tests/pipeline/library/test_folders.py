import pytest

from stillvoice import OptionError
from stillvoice.library import Library, folders
from tests.support.transcripts_to_edit import transcript_of


@pytest.fixture
def library():
    with Library() as opened:
        with opened.changing():
            for title, segments in ("talk 10", 1), ("Émile", 3), ("Talk 2", 2), ("…", 1):
                opened.add(transcript_of(*["word"] * segments), None, title)
        yield opened


def test_each_order(library):
    ids = {order: [e.id for e in folders.in_order(library.entries(), order)] for order in folders.ORDERS}
    assert ids == {
        "newest": [4, 3, 2, 1], "oldest": [1, 2, 3, 4], "title": [4, 2, 3, 1], "longest": [2, 3, 4, 1],
    }  # fmt: skip
    with pytest.raises(OptionError, match="newest"):
        folders.in_order([], "size")


def test_a_folder_is_one_in_any_case_and_goes_with_its_last_entry(library):
    def inside(name):
        return [entry.id for entry in folders.inside(library.entries(), name)]

    assert (
        folders.move(library, [1], " Field\nwork ")
        == folders.move(library, [2], "FIELD WORK")
        == "Field work"
    )
    assert (inside("field work"), inside(""), inside(None)) == ([2, 1], [4, 3], [4, 3, 2, 1])
    assert folders.move(library, [1, 2], "FIELD WORK") == "FIELD WORK"
    with pytest.raises(OptionError, match="no folder 'Field'; use one of 'FIELD WORK'"):
        inside("Field")
    library.replace(1, transcript_of("new"))
    assert inside("field work") == [2, 1]
    folders.move(library, [1, 2], " ")
    assert folders.names(library.entries()) == []
