from pathlib import Path

import numpy as np
import pytest

import stillvoice


@pytest.fixture(scope="session")
def references():
    return dict(np.load(Path(__file__).with_name("references.npz")))


@pytest.fixture(scope="session")
def base_engine(install_model, tmp_path_factory):
    """For cases that tiny is too weak for."""
    with stillvoice.Engine("base", "cpu") as base:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("STILLVOICE_HOME", str(tmp_path_factory.mktemp("base")))
            install_model("base")
            base.load()
        yield base


@pytest.fixture
def run(engine):
    return lambda source, **options: engine.transcribe(source, stillvoice.Options(**options)).result()
