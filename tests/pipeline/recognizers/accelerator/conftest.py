import os
import shutil

import pytest

import stillvoice
from stillvoice_models.devices import cache
from tests.support.clips import clip_path
from tests.support.npu import standing_in


@pytest.fixture
def npu(tmp_path_factory):
    with standing_in(tmp_path_factory.mktemp("npu")) as stand_in:
        yield stand_in


@pytest.fixture(scope="session")
def checked_graphs(home_with_tiny, tmp_path_factory):
    """The cache that a job in a given language leaves."""
    folder = tmp_path_factory.mktemp("first run")
    model = home_with_tiny / "models" / "tiny"
    shutil.copytree(model, folder / "models" / "tiny", copy_function=os.link)
    with standing_in(folder), pytest.MonkeyPatch.context() as patch:
        patch.setenv("STILLVOICE_HOME", str(folder))
        stillvoice.transcribe(clip_path("check_a"), model="tiny", device="npu", language="en")
        return cache.folder()


@pytest.fixture
def warm_npu(checked_graphs, npu):
    shutil.copytree(checked_graphs, cache.folder())
    return npu


@pytest.fixture
def unchecked_npu(warm_npu):
    """As after a compile that was ended just before its self-check."""
    for path in cache.entries():
        path.rename(path.with_suffix(".unchecked"))
    return warm_npu
