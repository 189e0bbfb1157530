import pytest


@pytest.fixture
def saved(tmp_path):
    def write(contents, name="file.txt"):
        (tmp_path / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return tmp_path / name

    return write
