"""The model store: every model is prepared once, then mapped from disk."""

from stillvoice_models.store.inventory import ModelEntry, is_available, list_models
from stillvoice_models.store.managing import download, import_model, pack, remove
from stillvoice_models.store.opening import open_model

__all__ = [
    "ModelEntry",
    "download",
    "import_model",
    "is_available",
    "list_models",
    "open_model",
    "pack",
    "remove",
]
