import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice_app.capture.sides import Sides

TICK = 0.1


def played(seconds, far_rate=16000, far_runs=lambda now: True, delivered=lambda now: (True, True)):
    """Each sample holds the tick at which it was heard, so the two channels show how far apart they are."""
    sides, near, far, output, held = Sides(), b"", b"", [], 0
    for tick in range(1, round(seconds / TICK) + 1):
        now = tick * TICK
        near += np.full(1600, tick, "<i2").tobytes()
        far += np.full(round(far_rate * TICK) * far_runs(now), tick, "<i2").tobytes()
        near_comes, far_comes = delivered(now)
        if far and far_comes:
            sides.add_far(far)
            far = b""
        if near_comes:
            output.append(sides.add_near(near, now))
            near = b""
        held = max(held, now - sum(map(len, output)) / 64000)
    first, second = np.frombuffer(b"".join(output) + sides.rest(), "<i2").reshape(-1, 2).T
    both = (first > 0) & (second > 0)
    return first, second, abs(first[both] - second[both]).max(initial=0) * TICK, held


@pytest.mark.parametrize("rate", [15900, 16100])
def test_clocks_that_drift_stay_in_step(rate):
    near, far, apart, _ = played(60, rate)
    assert apart <= TICK
    assert (np.count_nonzero(near), np.count_nonzero(far)) == (600 * 1600, 599 * rate // 10)


@pytest.mark.parametrize("late", [(True, False), (False, True), (False, False)])
def test_a_side_that_is_only_delivered_late_gets_no_gap(late):
    near, far, apart, _ = played(6, delivered=lambda now: late if 2 < now < 2.85 else (True, True))
    assert apart == 0 and near.all() and far[1600:].all()


def test_the_microphone_does_not_wait_for_a_side_that_starts_late_or_is_lost():
    near, far, apart, held = played(12, far_runs=lambda now: 2 < now < 4 or now > 9)
    assert apart == 0 and held < 1.2 and np.count_nonzero(near) == 120 * 1600 and far[-1] == 120


@given(st.lists(st.tuples(st.booleans(), st.integers(1, 3000), st.floats(0, 1.5)), max_size=30))
def test_no_sample_is_lost_however_the_blocks_come(blocks):
    sides, now, sent, output = Sides(), 0.0, ([], []), b""
    for number, (is_far, size, pause) in enumerate([(False, 1, 0), *blocks], 1):
        now, pcm = now + pause, np.full(size, number, "<i2").tobytes()
        sent[is_far].append(pcm)
        output += (sides.add_far(pcm) if is_far else sides.add_near(pcm, now)) or b""
    channels = np.frombuffer(output + sides.rest(), "<i2").reshape(-1, 2).T
    assert [side[side > 0].tobytes() for side in channels] == list(map(b"".join, sent))
