"""What every opened speech model has. A family's subclass adds what its graphs need."""

from dataclasses import dataclass, field
from pathlib import Path

from stillvoice_models.family.abilities import Abilities
from stillvoice_models.runtime.graphs.weights import Weights


@dataclass(frozen=True, repr=False)
class SpeechModel:
    name: str
    abilities: Abilities
    weights: Weights = field(compare=False)
    tokenizer_file: Path
    #: Changes whenever the weights do; keys compiled graphs and journals.
    fingerprint: str
    #: The catalogue name when the weights are known to be that model's own, else None.
    catalogue_name: str | None

    def __repr__(self) -> str:
        return f"Model({self.fingerprint})"
