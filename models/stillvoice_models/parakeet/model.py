"""A Parakeet model as the graphs and the search need it."""

from dataclasses import dataclass

from stillvoice_models.family.model import SpeechModel
from stillvoice_models.parakeet.architecture import Architecture


@dataclass(frozen=True, repr=False)
class Model(SpeechModel):
    architecture: Architecture
