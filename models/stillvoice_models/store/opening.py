"""Opening a model by name. Modules that change the store load on use: a prepared model needs none."""

from contextlib import suppress
from pathlib import Path

from stillvoice_models.base.errors import NewerFormat, Unusable
from stillvoice_models.base.progress import Monitor
from stillvoice_models.registry import AnyModel
from stillvoice_models.store import bundled, names, prepared
from stillvoice_models.store.failures import explained

UNWATCHED = Monitor()


def open_model(name_or_path: str | Path, *, download: bool = True, monitor: Monitor = UNWATCHED) -> AnyModel:
    """Map a model, first preparing it if need be. Only a model that is not on this computer is downloaded."""
    reference = names.resolve(name_or_path)
    with explained(reference.label):
        if model := _open_current(reference, monitor):
            return model
        from stillvoice_models.store import preparing, workspace

        with workspace.locked(reference, monitor):
            # Another process may have prepared it while we waited.
            if model := _open_current(reference, monitor):
                return model
            preparing.prepare(reference, download=download, monitor=monitor)
            return prepared.load(reference.folder)


def _open_current(reference: names.Reference, monitor: Monitor) -> "AnyModel | None":
    """The prepared model, or None if it is missing, stale or damaged and so should be prepared."""
    # A prepared copy stays usable when its source, say on a USB stick, is gone.
    source = reference.path if reference.path and reference.path.exists() else None
    try:
        if source and prepared.read_manifest(reference.folder).source_stamp != prepared.stamp(source):
            return None
        included = None if reference.folder.exists() else bundled.find(reference.catalogue_name)
        prepared.verify(included or reference.folder, monitor)
        return prepared.load(included or reference.folder)
    except NewerFormat:
        raise
    except (Unusable, FileNotFoundError) as error:
        if isinstance(error, prepared.DamagedWeights):
            # So that lists, which read no weights, show that the model must be got again.
            with suppress(OSError):
                (reference.folder / prepared.WEIGHTS).replace(reference.folder / "weights.damaged")
        if source or reference.repository:
            return None
        raise
