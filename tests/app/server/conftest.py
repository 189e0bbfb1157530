import pytest

from tests.support.serving import serving


@pytest.fixture(scope="module")
def server(home_with_tiny):
    """One for a whole file, since starting it takes seconds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STILLVOICE_HOME", str(home_with_tiny))
        with serving() as running:
            yield running
