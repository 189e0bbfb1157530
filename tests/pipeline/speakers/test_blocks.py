import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from stillvoice.speakers.blocks import cut_blocks

SECOND = 16000


@settings(max_examples=15)
@given(st.integers(0, 260 * SECOND), st.integers(SECOND // 2, 200 * SECOND))
@example(125 * SECOND, SECOND)
@example(125 * SECOND + 1, SECOND)
def test_blocks_cover_the_samples_however_they_come(length, size):
    samples = np.arange(length, dtype=np.float32)
    blocks = list(cut_blocks(samples[start : start + size] for start in range(0, length, size)))
    assert [block.index for block in blocks] == list(range(len(blocks)))
    for block in blocks:
        assert np.array_equal(block.samples, samples[block.index * 120 * SECOND :][: 125 * SECOND])
    assert [block.samples[-1] == length - 1 for block in blocks] == [block is blocks[-1] for block in blocks]
    assert blocks or not length
