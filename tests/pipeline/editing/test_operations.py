from stillvoice.editing import operations
from stillvoice.editing.draft import Draft
from tests.support.transcripts_to_edit import spoken, timings


def test_a_redone_range_keeps_the_words_around_it_and_the_speaker():
    draft = Draft([spoken("keep these lose those", speaker="A"), spoken("lose keep", 5, speaker="B")])
    draft.apply(operations.replace_time_range(draft.segments, 1, 5.45, [spoken("new", 1), spoken("too", 5)]))
    assert [(s.speaker, s.text) for s in draft.segments] == [
        ("A", " keep these"),
        ("A", " new"),
        ("B", " too"),
        ("B", " keep"),
    ]
    assert timings(draft.segments[-1]) == [("keep", 5.5, 5.9)]


def test_a_redo_in_a_pause_is_inserted_and_an_empty_one_changes_nothing():
    draft = Draft([spoken("one"), spoken("three", 9)])
    assert operations.replace_time_range(draft.segments, 0, 10, []) == []
    draft.apply(operations.replace_time_range(draft.segments, 3, 6, [spoken("two", 4)]))
    assert [s.text for s in draft.segments] == [" one", " two", " three"]


def test_confirming_settles_only_the_chosen_words():
    (splice,) = operations.confirm([spoken("one two three", probability=0.2)], 0, 4, 7)
    assert [word.probability for word in splice.new[0].words] == [0.2, 1.0, 0.2]


def test_a_redone_stretch_leaves_what_is_said_meanwhile_on_another_feed():
    long, brief = spoken("a b c d e f", speaker="Ann", feed=2), spoken("yes", 1, speaker="Bo", feed=1)
    draft = Draft([long, brief])
    assert operations.stretches_to_redo(draft.segments, range(2)) == ((0, 3.15, 2), (0.75, 1.65, 1))
    stretches = operations.stretches_to_redo(draft.segments, range(1))
    fresh = [spoken("no", 0.9, speaker="Speaker 1", feed=1), spoken("g h", 1.2, speaker="Speaker 2", feed=2)]
    draft.apply(
        operations.replace_stretches(draft.segments, stretches, operations.heard_in(stretches, fresh))
    )
    assert draft.segments == [brief, spoken("g h", 1.2, speaker="Ann", feed=2)]


def test_a_feed_outlives_typing_and_splitting_but_not_a_join_with_another():
    draft = Draft([spoken("one two", feed=1), spoken("three", 5, feed=2)])
    draft.retype(0, 1, ["one", "too"])
    draft.retype(0, 1, [""])
    assert [segment.feed for segment in draft.segments] == [1, 1, 2]
    draft.retype(1, 2, ["too three"])
    assert [segment.feed for segment in draft.segments] == [1, None]
