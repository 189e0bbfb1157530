"""The one place that knows which recognizer runs each family of models. A family loads on first use."""

from stillvoice.recognizers.recognizer import ModelRecognizer
from stillvoice_models.registry import AnyModel
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.whisper.model import Model as WhisperModel


def recognizer_for(model: AnyModel, compiler: Compiler) -> ModelRecognizer:
    if isinstance(model, WhisperModel):
        from stillvoice.recognizers.whisper.recognizer import WhisperRecognizer

        return WhisperRecognizer(model, compiler)
    from stillvoice.recognizers.parakeet.recognizer import ParakeetRecognizer

    return ParakeetRecognizer(model, compiler)
