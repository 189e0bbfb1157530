"""The released samples of the stored JSON files, and values with which to spoil them."""

import json

from hypothesis import settings
from hypothesis import strategies as st

from tests.support.paths import FORMATS

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)
FUZZ = settings(max_examples=80)


def sample(name):
    return json.loads((FORMATS / f"{name}-v1.json").read_bytes())
