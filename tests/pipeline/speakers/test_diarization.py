import numpy as np
import pytest

from stillvoice.speakers.diarization import Diarization


def in_turns(order, seconds=4.0):
    return [(n * seconds, (n + 1) * seconds - 0.5, who) for n, who in enumerate(order)]


def diarized(results, worded, count=None):
    return Diarization(results, np.array([turn[:2] for turn in worded]), count)


@pytest.mark.parametrize("count", [1, 2, 4, 9])
def test_voices_are_counted_and_their_turns_found(analysed, count):
    turns = in_turns(list(range(count)) * 3)
    diarization = diarized(analysed(turns), turns)
    found = sorted(diarization.turns())
    assert diarization.count == count
    assert np.array(found)[:, :2] == pytest.approx(np.array(turns)[:, :2])
    assert len({(true[2], heard[2]) for true, heard in zip(turns, found, strict=True)}) == count


def test_both_of_two_who_talk_at_once_have_a_turn(analysed):
    turns = [*in_turns([0, 1, 0, 1]), (9.0, 10.0, 1)]
    found = sorted(diarized(analysed(turns), turns).turns())
    assert [*found[2][:2], *found[3][:2]] == pytest.approx([8, 11.5, 9, 10])
    assert found[3][2] == found[1][2]


def test_voices_that_a_telephone_makes_alike_are_told_apart(analysed):
    turns = in_turns([0, 1] * 3, 12)
    assert diarized(analysed(turns, 0.63, narrow=False), turns).count == 1
    assert diarized(analysed(turns, 0.63, narrow=True), turns).count == 2


@pytest.mark.parametrize("seconds", [2, 4, 9])
def test_a_voice_that_a_reader_puts_on_for_a_few_words_is_no_second_speaker(analysed, seconds):
    turns = [(0, 14, 0), (14.2, 14 + seconds, 1), (14.2 + seconds, 45, 0)]
    assert diarized(analysed(turns, 0.64), turns).count == 1
    assert diarized(analysed(turns, 0.64), turns, 2).count == 2


@pytest.mark.parametrize(
    ("replies", "end", "alike", "narrow"), [(1, 45, 0.45, False), (1, 45, 0.7, True), (10, 150, 0.62, False)]
)
def test_a_second_person_stays_who_sounds_unlike_or_telephones_or_says_more(
    analysed, replies, end, alike, narrow
):
    turns = [*in_turns([0, 1] * replies), (8 * replies, end, 0)]
    assert diarized(analysed(turns, alike, narrow), turns).count == 2


def test_a_sound_without_words_is_no_speaker(analysed):
    turns = in_turns([0, 1, 0, 2, 1, 2])
    assert diarized(analysed(turns), [turn for turn in turns if turn[2] != 2]).count == 2


def test_a_given_count_is_not_spent_on_an_outlier(analysed):
    turns = [*in_turns([0, 1] * 8), (70, 72.5, 2)]
    results = analysed(turns)
    assert diarized(results, turns).count == 3
    speakers = [speaker for _, _, speaker in sorted(diarized(results, turns, 2).turns())]
    assert speakers[:4] in ([0, 1, 0, 1], [1, 0, 1, 0])


def test_a_given_count_parts_similar_voices_but_never_one_voice(analysed):
    turns = in_turns([0, 1] * 3, 12)
    assert [diarized(analysed(turns, 0.72), turns, count).count for count in (1, 2, 5)] == [1, 2, 2]


@pytest.mark.thorough
def test_in_two_hours_somebody_who_speaks_once_is_found_and_stray_grunts_are_nobody(analysed):
    turns = in_turns([0, 1, 2] * 100 + [3] * 6 + [0, 1, 2] * 500)
    turns[::40] = [(start, start + 1, 4) for start, _, _ in turns[::40]]
    assert diarized(analysed(turns), turns).count == 4
