import pytest

from tests.support.clips import clip_samples
from tests.support.media import between


@pytest.fixture
def speech():
    """Twenty seconds in which nothing is said twice."""
    return between(clip_samples("numbered"), 0, 20)
