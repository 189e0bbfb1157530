"""The families of speech models. A family's modules load on first use, so this is quick to import."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias

from stillvoice_models.base.phrases import one_of
from stillvoice_models.family.listing import Listing
from stillvoice_models.family.refusals import other_family

if TYPE_CHECKING:
    from stillvoice_models.family.family import Family
    from stillvoice_models.parakeet.model import Model as ParakeetModel
    from stillvoice_models.whisper.model import Model as WhisperModel

#: Each family's folder, by the `model_type` in its config.json. The catalogue lists them in this order.
FOLDERS = {"whisper": "whisper", "parakeet_tdt": "parakeet"}
#: For what states no `model_type`: a lone file, or a manifest of version 1.
UNSTATED_TYPE = "whisper"

#: The union of the families' models, so that mypy finds each caller that has to tell them apart.
AnyModel: TypeAlias = "WhisperModel | ParakeetModel"
AnyFamily: TypeAlias = "Family[Any, Any, AnyModel]"


def listings() -> dict[str, Listing]:
    modules = (import_module(f"stillvoice_models.{folder}.listings") for folder in FOLDERS.values())
    return {name: listing for module in modules for name, listing in module.LISTINGS.items()}


def family_of(description: Mapping[str, Any]) -> AnyFamily:
    """The family that a config.json or a manifest names."""
    if not (folder := FOLDERS.get(str(description.get("model_type", UNSTATED_TYPE)))):
        titles = (family_of({"model_type": model_type}).title for model_type in FOLDERS)
        raise other_family(one_of(titles))
    family: AnyFamily = import_module(f"stillvoice_models.{folder}.family").FAMILY
    return family
