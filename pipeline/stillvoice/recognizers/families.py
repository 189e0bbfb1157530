"""The one place that knows which recognizer runs each family of models."""

from stillvoice.recognizers.recognizer import ModelRecognizer
from stillvoice.recognizers.whisper.recognizer import WhisperRecognizer
from stillvoice_models.registry import AnyModel
from stillvoice_models.runtime.compiler import Compiler


def recognizer_for(model: AnyModel, compiler: Compiler) -> ModelRecognizer:
    return WhisperRecognizer(model, compiler)
