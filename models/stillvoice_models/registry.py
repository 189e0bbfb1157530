"""The families of speech models. A family's modules load on first use, so this is quick to import."""

from importlib import import_module

from stillvoice_models.family.listing import Listing

#: Each family's folder, by the `model_type` in its config.json. The catalogue lists them in this order.
FOLDERS = {"whisper": "whisper"}


def listings() -> dict[str, Listing]:
    modules = (import_module(f"stillvoice_models.{folder}.listings") for folder in FOLDERS.values())
    return {name: listing for module in modules for name, listing in module.LISTINGS.items()}
