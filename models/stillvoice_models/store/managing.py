"""Downloading, importing, packing and removing models."""

import os
import shutil
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from stillvoice_models.base.errors import ModelError
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.base.progress import Monitor, Progress
from stillvoice_models.registry import AnyModel
from stillvoice_models.store import bundled, names, packs, prepared, preparing, speaker_models, workspace
from stillvoice_models.store.catalogue import CATALOGUE, DETECTOR, SPEAKERS
from stillvoice_models.store.contents import Contents
from stillvoice_models.store.failures import explained
from stillvoice_models.store.inventory import detectors, list_models
from stillvoice_models.store.opening import UNWATCHED, make_ready, open_model


def download(name: str, monitor: Monitor = UNWATCHED) -> str:
    """Make a model ready for use without a network, and return the name it is listed under."""
    if speaker_models.is_meant(name):
        speaker_models.open_speaker_models(download=True, monitor=monitor)
        return SPEAKERS
    make_ready(name, monitor)
    return names.resolve(name).label


def import_model(path: str | Path, name: str | None = None, monitor: Monitor = UNWATCHED) -> str:
    """Copy a pack, a model folder or a .pt file into the store, and return its name there."""
    source = names.of_path(path)
    if source.path is None or not os.path.exists(source.path):  # noqa: PTH110 (never raises)
        raise names.no_such_path(path)
    with explained(source.label):
        if not speaker_models.are_in(source.path):
            name = preparing.import_source(source, source.path, name, monitor)
            preparing.import_detector(source, source.path, monitor)
            return name
    if name is not None and name.lower() != SPEAKERS:
        raise ModelError(
            phrase("The speaker models are always called {name}; import them without a name.", name=SPEAKERS)
        )
    speaker_models.import_from(source.path, monitor)
    return SPEAKERS


def pack(name: str | Path, target: str | Path, monitor: Monitor = UNWATCHED) -> str | None:
    """Write a model to one file that `import_model` reads, replacing any file of that name.

    Returns the name of the detector that went with it, if any.
    """
    reference, target, detector = _resolve(name), Path(target), None
    with explained(reference.label, phrase("Remove it and install it again.")), ExitStack() as locks:
        if target.is_dir() or not target.parent.is_dir():
            raise ModelError(
                phrase("Can't write a pack to {file}; name a file in a folder that exists.", file=target)
            )
        if reference is speaker_models.REFERENCE:
            speaker_models.open_speaker_models(download=True, monitor=monitor)
            models = {"": (reference.folder, speaker_models.contents())}
        else:
            models = {"": _packed(model := open_model(name, monitor=monitor))}
            if model.abilities.needs_detector and (detector := _detector_to_pack(monitor)):
                models[packs.DETECTOR_FOLDER] = _packed(detector)
                locks.enter_context(workspace.locked(names.resolve(detector.name), monitor))
        locks.enter_context(workspace.locked(reference, monitor))
        packs.write(models, target, monitor)
    return detector.name if detector else None


def _packed(model: AnyModel) -> tuple[Path, Contents]:
    folder = model.tokenizer_file.parent
    # The path of the source stays private.
    return folder, replace(prepared.read_manifest(folder), source_path=None, source_stamp=None).contents


def _detector_to_pack(monitor: Monitor) -> "AnyModel | None":
    """Always one of the catalogue, since the user's own models are not handed on unasked."""
    note: str = phrase("The pack gets no language detector, so its users must name the language.")
    try:
        for name in (*detectors(list_models()), DETECTOR):
            if name in CATALOGUE and (model := open_model(name, monitor=monitor)).catalogue_name == name:
                return model
    except ModelError as error:
        note = sentences(note, str(error))
    monitor.report(Progress("preparing", note=note))
    return None


def remove(name: str | Path) -> None:
    """Delete a model's prepared copy and any unfinished download. Its source is left alone."""
    # A damaged model is listed under its folder's name, which no other spelling leads to.
    listed = any(entry.name == name for entry in list_models()) and str(name).startswith(("hub--", "path--"))
    reference = names.Reference(str(name), str(name)) if listed and "/" not in str(name) else _resolve(name)

    def refuse_to_wait(_: object) -> None:
        raise ModelError(
            phrase(
                "The model {model} is being downloaded or prepared; cancel that first.", model=reference.label
            )
        )

    downloads = reference.download_folder
    with explained(reference.label), workspace.locked(reference, Monitor(refuse_to_wait)):
        if not reference.folder.exists() and not downloads.exists():
            if bundled.find(reference.catalogue_name):
                raise ModelError(
                    phrase(
                        "The model {model} came with the program, and goes only with it.",
                        model=reference.label,
                    )
                )
            raise ModelError(
                phrase(
                    "The model {model} is not installed; see `stillvoice models list`.", model=reference.label
                )
            )
        if reference.folder.exists():
            workspace.uninstall(reference)
        shutil.rmtree(downloads, ignore_errors=True)


def _resolve(name: str | Path) -> names.Reference:
    return speaker_models.REFERENCE if speaker_models.is_meant(name) else names.resolve(name)
