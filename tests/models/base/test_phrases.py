import copy
import json
import pickle

from hypothesis import given
from hypothesis import strategies as st

from stillvoice import FileError
from stillvoice_models.base.phrases import (
    all_of,
    counted,
    one_of,
    phrase,
    phrase_from_dict,
    phrase_to_dict,
    sentences,
)

values = st.recursive(
    st.text() | st.integers(-(10**12), 10**12) | st.floats(-1e9, 1e9),
    lambda inner: (
        inner.map(lambda v: phrase("({v})", v=v)) | st.lists(inner, min_size=1, max_size=3).map(all_of)
    ),
    max_leaves=5,
)
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["template", "values", "text"]), inner),
)


def test_a_phrase_is_its_english_text():
    one, several = "{count} place in {title}", "{count} places in {title}"
    assert counted(one, several, 1, title="{count}") == "1 place in {count}"
    assert counted(one, several, 1200, title="A") == "1,200 places in A"
    assert (all_of([1]), all_of("ab"), one_of("abc")) == ("1", "a and b", "a, b or c")
    assert sentences("", "One.", "", "Two.") == "One. Two." and sentences("") == ""


@given(values)
def test_it_survives_json_pickles_copies_and_errors(value):
    made = phrase("Found {value}.", value=value)
    stored = json.loads(json.dumps(phrase_to_dict(made)))
    raised = str(pickle.loads(pickle.dumps(FileError(made))))
    for again in (phrase_from_dict(f"{made} "[:-1], stored), copy.deepcopy(made), raised):
        assert again == made and phrase_to_dict(again) == stored


@given(any_json | any_json.map(lambda value: {"template": "{a}", "values": {"a": value}}))
def test_whatever_was_stored_beside_it_the_text_is_kept(stored):
    assert phrase_from_dict("Cut off.", stored) == "Cut off."


def test_an_error_about_a_file_has_a_form_without_its_path():
    first = FileError.about(phrase("{file} is empty.", file="a/b.mp3"), phrase("Try again."))
    later = FileError.about(phrase("Can't read {file}.", file="a/b.mp3"))
    assert (str(first), first.brief) == ("a/b.mp3 is empty. Try again.", "The file is empty. Try again.")
    assert later.brief == "Can't read b.mp3." and later.brief.values == {"file": "b.mp3"}
