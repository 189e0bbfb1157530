import pytest

from stillvoice.recognizers.whisper.recognizer import WhisperRecognizer
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import cpu_profile
from stillvoice_models.store.opening import open_model


@pytest.fixture(scope="session")
def recognizer(home_with_tiny):
    return WhisperRecognizer(open_model("tiny"), Compiler(cpu_profile()))
