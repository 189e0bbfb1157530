import pytest


@pytest.fixture(autouse=True)
def _compile_once(shared_graphs):
    """Each command makes an engine of its own."""
