"""Opening a model by name. Modules that change the store load on use: a prepared model needs none."""

from contextlib import suppress
from pathlib import Path

from stillvoice_models.base.errors import ModelError, NewerFormat, Unusable
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.base.progress import Monitor, Progress
from stillvoice_models.registry import AnyModel
from stillvoice_models.store import bundled, inventory, names, prepared
from stillvoice_models.store.catalogue import DETECTOR
from stillvoice_models.store.failures import explained

UNWATCHED = Monitor()


def open_model(name_or_path: str | Path, *, download: bool = True, monitor: Monitor = UNWATCHED) -> AnyModel:
    """Map a model, first preparing it if need be. Only a model that is not on this computer is downloaded.

    One that can't tell the language brings a detector from its pack or the hub, but opens without it too.
    """
    reference = names.resolve(name_or_path)
    model, is_new = _open(reference, download, monitor)
    # The detector's download may be all that is left of an interrupted first use.
    if model.abilities.needs_detector and (is_new or names.resolve(DETECTOR).download_folder.exists()):
        try:
            _get_detector(reference, download and bool(reference.repository), monitor)
        except ModelError as error:
            monitor.report(Progress("loading", note=str(error)))
    return model


def make_ready(name: str, monitor: Monitor) -> None:
    """Like `open_model`, but a model that needs a detector is not ready without one."""
    reference = names.resolve(name)
    model, _ = _open(reference, True, monitor)
    if model.abilities.needs_detector:
        _get_detector(reference, True, monitor)


def _get_detector(reference: names.Reference, download: bool, monitor: Monitor) -> None:
    """From the model's pack or from the hub, unless one is installed."""
    from stillvoice_models.store import preparing

    try:
        if reference.path:
            with explained(reference.label):
                preparing.import_detector(reference, reference.path, monitor)
        if download and not inventory.detectors(inventory.list_models()):
            note = phrase(
                "{model} can't tell which language is spoken, so {detector} comes with it.",
                model=reference.name,
                detector=DETECTOR,
            )
            monitor.report(Progress("downloading", note=note))
            _open(names.resolve(DETECTOR), True, monitor)
    except ModelError as error:
        problem = phrase("{model} is ready, but can't tell the language yet.", model=reference.name)
        raise ModelError(sentences(problem, str(error))) from error


def _open(reference: names.Reference, download: bool, monitor: Monitor) -> "tuple[AnyModel, bool]":
    """The model, and whether this call prepared it."""
    with explained(reference.label):
        if model := _open_current(reference, monitor):
            return model, False
        from stillvoice_models.store import preparing, workspace

        with workspace.locked(reference, monitor):
            # Another process may have prepared it while we waited.
            if model := _open_current(reference, monitor):
                return model, False
            preparing.prepare(reference, download=download, monitor=monitor)
            return prepared.load(reference.folder), True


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
