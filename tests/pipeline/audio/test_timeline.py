from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from stillvoice.audio.timeline import GAP_ALLOWANCE, JITTER, MAX_DRIFT, MAX_GAP, Piece, Timeline

FRAME = 0.02


def place(times):
    """Where each piece that is kept starts, by its number."""
    clock = Timeline(Piece(time, FRAME, number) for number, time in enumerate(times))
    return {piece.content: clock.position - FRAME for _, piece in clock}


@given(st.lists(st.none() | st.floats(-1e7, 1e7), max_size=200))
def test_no_timestamps_lose_sound_or_make_endless_silence(times):
    clock = Timeline(Piece(time, FRAME, number) for number, time in enumerate(times))
    placed = list(clock)
    assert [piece.content for _, piece in placed] == list(range(len(times)))
    assert all(0 <= gap <= MAX_GAP for gap, _ in placed)
    assert clock.position <= GAP_ALLOWANCE + 11 * FRAME * len(times)


@given(st.sets(st.integers(0, 3000), min_size=1))
def test_whatever_packets_are_lost_the_rest_keep_their_times(numbers):
    times = [number * FRAME for number in sorted(numbers)]
    assert list(place(times).values()) == approx(times, abs=JITTER + 1e-6)


@given(st.integers(1, 200), st.integers(1, 250), st.floats(1, 3000))
def test_a_jump_that_is_taken_back_is_ignored(first, count, jump):
    times = [n * FRAME + jump * (first <= n < first + count) for n in range(500)]
    assert list(place(times).values()) == approx([n * FRAME for n in range(500)])


def test_hour_long_jumps_do_not_add_up_to_days():
    assert max(place([n * 3500.0 for n in range(100)]).values()) < GAP_ALLOWANCE + 30


def test_a_sound_card_that_runs_fast_or_slow_stays_in_step_with_the_video():
    for speed in (0.999, 1.001):
        times = [n * FRAME * speed for n in range(30_000)]
        starts = place(times)
        assert max(abs(start - times[number]) for number, start in starts.items()) < JITTER + 2 * FRAME
        assert len(starts) >= (1 - MAX_DRIFT) * len(times)


def test_timestamps_at_the_wrong_rate_cost_almost_no_sound():
    assert len(place([n * FRAME / 2 for n in range(2000)])) >= (1 - MAX_DRIFT) * 2000
