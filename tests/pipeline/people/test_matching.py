"""The rules of matching, on made-up voice prints."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice import OptionError, Segment, Transcript
from stillvoice.people.enrolment import remember
from stillvoice.people.matching import match
from stillvoice.people.naming import named
from stillvoice.people.store import MAX_SAMPLES, Record, Store
from stillvoice.people.voices import Voice, voices_in
from stillvoice.speakers.blocks import PIECE
from tests.support.people import axis, sample, vector


def voice(*prints, seconds=30.0, narrow=False):
    pieces = [(0, 0, n, 0, min(seconds, 5), narrow, each) for n, each in enumerate(prints * 6)]
    return Voice(np.array(pieces, PIECE), np.full(len(pieces), seconds / len(pieces)))


def people(*names, narrow=False):
    return [Record(name, name, (sample(axis(n), narrow=narrow),)) for n, name in enumerate(names)]


def outcome(voices, known, taken=()):
    matches = match(dict(enumerate(voices)), known, taken)
    return {found.speaker: found.name + "?" * (not found.sure) for found in matches}


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        (voice(vector(0.85)), {0: "Ann"}),
        (voice(vector(0.56)), {0: "Ann?"}),
        (voice(vector(0.4)), {}),
        (voice(vector(0.7, 0.68)), {0: "Ann?"}),
        (voice(vector(0.9), seconds=1.2), {0: "Ann?"}),
        (voice(vector(0.9), seconds=0.5), {}),
        (voice(axis(0), axis(9)), {0: "Ann?"}),
    ],
    ids=["sure", "likely", "unlike", "like two", "brief", "a word", "two people under one label"],
)
def test_any_doubt_makes_a_suggestion(heard, expected):
    assert outcome([heard], people("Ann", "Bo")) == expected


def test_a_speaker_who_hides_a_few_seconds_of_somebody_else_is_only_suggested():
    own, other = voice(vector(0.9), seconds=17), voice(axis(9), seconds=2.2)
    both = Voice(np.concatenate([own.pieces, other.pieces]), np.concatenate([own.weights, other.weights]))
    assert both.is_one() and outcome([both], people("Ann")) == {0: "Ann?"}


def test_a_transcript_with_pseudonyms_gets_only_suggestions():
    text = Transcript((Segment(0, 30, " Hello.", speaker="Speaker 1"),))
    for pseudonymised, speaker in (False, "Ann"), (True, "Speaker 1"):
        own = replace(text, pseudonymised=pseudonymised)
        found = named(own, people("Ann"), lambda: {"Speaker 1": voice(vector(0.9))})
        assert (found.segments[0].speaker, found.voice_matches[0].name) == (speaker, "Ann")


def test_of_two_speakers_who_are_like_one_person_only_a_clear_leader_is_named():
    known = people("Ann", "Bo")
    assert outcome([voice(vector(0.7, 0.6)), voice(vector(0.9))], known) == {1: "Ann"}
    assert outcome([voice(vector(0.85)), voice(vector(0.87))], known) == {1: "Ann?"}
    assert outcome([voice(vector(0.75, 0.65))], known, taken=["ANN"]) == {}


def test_two_calls_must_be_more_alike_however_many_people_were_heard_in_full():
    crowd = [Record(str(n), str(n), (sample(axis(n)),)) for n in range(1, 50)]
    assert outcome([voice(vector(0.7))], people("Ann") + crowd) == {0: "Ann"}
    assert outcome([voice(vector(0.7), narrow=True)], people("Ann", narrow=True) + crowd) == {0: "Ann?"}


def test_a_voice_that_is_rather_like_everybody_needs_more():
    alike = [Record(str(n), str(n), (sample(vector(0.7, *[0] * n, 0.714)),)) for n in range(20)]
    heard = voice(vector(0.6, 0.35))
    assert outcome([heard], alike[:1]) == {0: "0"} and "0" not in outcome([heard], alike).values()


@settings(max_examples=40)
@given(st.lists(st.tuples(*[st.floats(0, 1)] * 3), max_size=5), st.sets(st.sampled_from("ABC")))
def test_no_name_is_given_twice(weights, taken):
    names = [
        found.name
        for found in match({n: voice(vector(*w)) for n, w in enumerate(weights)}, people(*"ABC"), taken)
    ]
    assert len(names) == len(set(names) - taken)


def test_a_piece_counts_only_for_the_speaker_whose_words_fill_it(analysed):
    results = analysed([(0, 8, 0), (8.5, 16, 1), (17, 19, 2), (20, 24, 3)])
    spans = {"A": [(0, 8), (20, 22)], "B": [(8.5, 16), (22, 24)], "silent": [(30, 40)]}
    voices = voices_in(results, {name: np.array(own, float) for name, own in spans.items()})
    assert {name: round(own.seconds) for name, own in voices.items()} == {"A": 8, "B": 8}
    assert abs(voices["A"].vector @ voices["B"].vector) < 0.3


def test_a_confirmed_match_improves_the_voice_and_counts_once():
    store, elsewhere = Store(), vector(0.55, 0.7)
    remember(store, "Ann", sample(axis(0)))
    later = voice(vector(0.55, 0.6))
    assert outcome([later], store.records()) == {0: "Ann?"}
    for _ in range(2):
        record = remember(store, "ann", sample(elsewhere))
    assert (record.name, len(record.samples)) == ("Ann", 2)
    assert outcome([later], store.records()) == {0: "Ann"}
    with pytest.raises(OptionError, match="unlike the one remembered as “Ann”"):
        remember(store, "Ann", sample(axis(7)))
    assert store.records() == [record]


def test_the_first_sample_and_the_latest_are_kept():
    samples = [sample(vector(0.8, *[0] * n, 0.6)) for n in range(MAX_SAMPLES + 2)]
    Store().put(Record("0" * 16, "Ann", tuple(samples[:MAX_SAMPLES])))
    for each in samples[MAX_SAMPLES:]:
        record = remember(Store(), "Ann", each)
    assert list(record.samples) == [samples[0], *samples[3:]]
