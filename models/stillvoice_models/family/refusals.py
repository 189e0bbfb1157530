"""Why a model won't do, in words that all families share."""

from stillvoice_models.base.errors import Unusable
from stillvoice_models.base.phrases import phrase

DAMAGED_TOKENIZER = phrase("The model's tokenizer is damaged.")
OTHER_TOKENIZER = phrase("The tokenizer belongs to a model with another vocabulary.")


def other_family(title: str) -> Unusable:
    # Translators: {family} is a name such as Whisper, or two names joined by "or".
    return Unusable(phrase("This is not a {family} model.", family=title))
