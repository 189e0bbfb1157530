"""Asking the model store what it has."""

from stillvoice_models.base.errors import ModelError
from stillvoice_models.store import hub_cache, inventory, names


def is_available(name):
    """Whether the model is on this computer, prepared or not."""
    try:
        reference = names.resolve(name)
    except ModelError:
        return False
    listed = any(entry.name == reference.name and entry.available for entry in inventory.list_models())
    return bool(
        listed or reference.path or (reference.repository and hub_cache.find_model(reference.repository))
    )
