import pytest


@pytest.fixture
def saved(tmp_path):
    def write(contents):
        (tmp_path / "file.txt").write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return tmp_path / "file.txt"

    return write
