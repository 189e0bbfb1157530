import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice_app.jobs import time_left


@given(st.floats(0.5, 50), st.floats(0, 5000), st.floats(time_left.SLEEP_SECONDS, 10**6))
def test_time_left_ignores_resumed_audio_and_sleep(speed, resumed, sleep):
    estimate = time_left.TimeLeft()
    estimate.update(0, 0, 10_000)
    for step in range(1, 20):
        estimate.update(0.98 + step / 1000, resumed * step / 20, 10_000)
    for second in range(1, 9):
        estimate.update(second + (sleep if second > 4 else 0), resumed + speed * second, 10_000)
    assert estimate.seconds == pytest.approx((10_000 - resumed - 8 * speed) / speed)
