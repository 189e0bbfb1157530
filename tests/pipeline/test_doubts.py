import msgspec

from stillvoice import Segment, Transcript, Word
from stillvoice.doubts import Place, places_to_check
from tests.support.transcripts_to_edit import spoken


def transcript_of(probabilities, flags=()):
    words = tuple(Word(f" w{place}", place, place + 1, p) for place, p in enumerate(probabilities))
    return Transcript((Segment(0, len(words), "".join(word.word for word in words), words, flags=flags),))


def test_neighbouring_doubts_are_one_place_and_the_worst_comes_first():
    places = places_to_check(transcript_of([0.4, 0.99, 0.1, 0.2, 0.99]))
    assert [(place.text, place.start, place.end) for place in places] == [("w2 w3", 2, 4), ("w0", 0, 1)]


def test_the_list_stays_short():
    assert len(places_to_check(transcript_of([0.1, 0.99] * 100))) == 10
    assert places_to_check(transcript_of([0.9] * 100)) == []


def test_a_corrected_place_leaves_the_list():
    assert len(places_to_check(transcript_of([0.9, 0.9], ("repetition",)))) == 1
    assert places_to_check(transcript_of([1.0, 0.9], ("repetition",))) == []


def test_doubts_about_words_and_about_speakers_do_not_crowd_each_other_out():
    unsure = {"speaker": "A", "speaker_probability": 0.6, "flags": ("low_confidence",)}
    places = places_to_check(Transcript(tuple(spoken("one two", 2 * n, **unsure) for n in range(300))))
    assert (len(places), sum(place.about_speaker for place in places)) == (200, 50)


def test_a_stored_reason_can_be_translated():
    stored = {"start": 0, "end": 1, "text": "", "reason": "Speech without text", "score": 1}
    assert msgspec.convert(stored, Place).reason.template == "Speech without text"
    assert msgspec.convert(stored | {"reason": "Of a later release"}, Place).reason == "Of a later release"
