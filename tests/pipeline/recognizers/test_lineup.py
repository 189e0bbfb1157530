from hypothesis import given
from hypothesis import strategies as st

from stillvoice.errors import OptionError
from stillvoice.options import Options
from stillvoice.recognizers.lineup import Lineup, automatic
from stillvoice_models.store.catalogue import CATALOGUE, ModelEntry


def having(*names):
    return [
        ModelEntry(name, name in names, 0, int(name not in names), listing.abilities, "")
        for name, listing in CATALOGUE.items()
    ]


def test_a_computer_with_no_model_gets_small():
    assert automatic(having(), Options()) == Lineup("small")


def test_a_given_language_goes_to_the_model_that_does_it_best():
    entries = having("parakeet", "large-v3-turbo")
    chosen = [automatic(entries, Options(language=code)).model for code in ("de", "fi", "ja")]
    assert chosen == ["parakeet", "large-v3-turbo", "large-v3-turbo"]


def test_whisper_stands_by_when_the_language_is_detected():
    chosen = automatic(having("parakeet", "small"), Options())
    assert (chosen.model, chosen.second) == ("parakeet", "small")
    assert chosen.languages & {"en", "el", "ja"} == {"en"}


def test_the_detector_writes_no_text_beside_parakeet():
    assert automatic(having("parakeet", "tiny"), Options()) == Lineup("parakeet")


@given(
    names=st.sets(st.sampled_from(sorted(CATALOGUE)), min_size=1, max_size=4),
    language=st.sampled_from([None, "en", "de", "el", "ja", "yue"]),
    translate=st.booleans(),
    prompt=st.sampled_from(["", "Minutes."]),
    aligning=st.booleans(),
)
def test_the_choice_can_do_the_job(names, language, translate, prompt, aligning):
    def is_able(name):
        can = CATALOGUE[name].abilities
        tasks = (translate, can.translates), (prompt, can.takes_prompts), (aligning, can.aligns)
        return all(able for needed, able in tasks if needed) and not can.missing_language([language])

    options = Options(language=language, translate=translate, prompt=prompt)
    try:
        chosen = automatic(having(*names), options, aligning=aligning)
    except OptionError:
        assert not any(map(is_able, names - {"tiny"} if "parakeet" in names else names))
    else:
        assert all(name in names and is_able(name) for name in {chosen.model, chosen.second} - {None})
