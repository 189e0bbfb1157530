"""Writing exports to disk: whole or not at all, and never over a file unasked."""

import contextlib
import itertools
import os
import re
from collections.abc import Callable, Container, Iterable, Iterator
from pathlib import Path

from stillvoice.cues.style import SubtitleStyle
from stillvoice.errors import FileError, OptionError, attempting
from stillvoice.exports.document_style import DocumentStyle
from stillvoice.exports.formats import FORMATS, format_name, render
from stillvoice.exports.offsets import Offset
from stillvoice.transcript import Transcript
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.storage import (
    partial_in,
    remove_abandoned_partials,
    replace_file,
    sync_folder,
    write_file,
)

#: File systems allow 255; this leaves room for a number and a suffix.
_MAX_STEM_BYTES = 240
_FORBIDDEN = re.compile('[<>:"/\\\\|?*\x00-\x1f\ud800-\udfff]')
_DEVICE_NAME = re.compile(r"(?:CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(?:COM|LPT)[0-9¹²³])(?= *(?:\.|$))", re.I)


def save(
    transcript: Transcript,
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    style: SubtitleStyle | None = None,
    overwrite: bool = False,
    document: DocumentStyle | None = None,
    offset: Offset = 0,
) -> Path:
    """Write one file, in the format its suffix names unless `format` is given."""
    target = Path(path)
    if format is None and target.suffix[1:].lower() not in FORMATS:
        raise OptionError(
            phrase(
                "The name {name} shows no format; end it in one of {formats}.",
                name=repr(target.name),
                formats=FORMATS,
            )
        )
    return write_one(
        render(transcript, format or target.suffix, style, document, offset=offset), target, overwrite
    )


def writing_to(path: Path) -> contextlib.AbstractContextManager[None]:
    return attempting(phrase("Can't write to {path}.", path=path))


def name_is_taken(path: Path) -> FileError:
    return FileError(phrase("{file} exists already; choose another name, or ask to overwrite it.", file=path))


def write_one(contents: bytes, target: Path, overwrite: bool) -> Path:
    with writing_to(target), _staged(target.parent, [contents]) as staged:
        if target.is_dir():
            raise FileError(phrase("{file} is a folder; choose a name for the file.", file=target))
        if not _publish(staged, [target], overwrite):
            raise name_is_taken(target)
    return target


def save_all(
    transcript: Transcript,
    folder: str | os.PathLike[str],
    stem: str,
    formats: Iterable[str],
    *,
    style: SubtitleStyle | None = None,
    overwrite: bool = False,
    keep: Container[Path] = (),
    document: DocumentStyle | None = None,
    offset: Offset = 0,
) -> list[Path]:
    """Write each format under the first of `stem`, `stem (2)`, ... that is free for them all.

    With `overwrite`, only folders and the paths in `keep` count as taken.
    """
    contents = render_all(transcript, formats, style, document, offset)
    return write_all(contents, Path(folder), stem, overwrite, keep)


def render_all(
    transcript: Transcript,
    formats: Iterable[str],
    style: SubtitleStyle | None,
    document: DocumentStyle | None = None,
    offset: Offset = 0,
) -> dict[str, bytes]:
    names = dict.fromkeys(map(format_name, formats.split(",") if isinstance(formats, str) else formats))
    return {name: render(transcript, name, style, document, offset=offset) for name in names}


def write_all(
    contents: dict[str, bytes],
    folder: Path,
    stem: str,
    overwrite: bool,
    keep: Container[Path],
    announce: Callable[[list[Path]], object] = len,
) -> list[Path]:
    """Write the contents of each format. `announce` learns the files' names just before they are taken."""
    with writing_to(folder), _staged(folder, list(contents.values())) as staged:
        stems = numbered(portable_stem(stem))
        is_taken = os.path.isdir if overwrite else os.path.lexists
        while True:
            candidate = next(stems)
            targets = [folder / f"{candidate}.{name}" for name in contents]
            if not any(target in keep or is_taken(target) for target in targets):
                announce(targets)
                if _publish(staged, targets, overwrite):
                    return targets


def require_writable(folder: Path) -> None:
    """Make the folder and write in it, to learn before slow work whether results can be saved."""
    with writing_to(folder), _staged(folder, [b"\n"]):
        remove_abandoned_partials(folder)


def portable_stem(stem: str) -> str:
    """A name that Windows accepts too, since exports get copied there."""
    short = _FORBIDDEN.sub("_", stem).encode()[:_MAX_STEM_BYTES].decode(errors="ignore")
    name = short.strip().rstrip(". ") or "transcript"
    device = _DEVICE_NAME.match(name)
    return f"{device[0]}_{name[device.end() :]}" if device else name


def numbered(stem: str) -> Iterator[str]:
    yield stem
    yield from (f"{stem} ({number})" for number in itertools.count(2))


def unnumbered(stem: str) -> str:
    return re.sub(r" \(\d+\)$", "", stem)


@contextlib.contextmanager
def _staged(folder: Path, contents: list[bytes]) -> Iterator[list[Path]]:
    """Put everything on disk under hidden names first, so that a full disk changes nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    staged = [partial_in(folder) for _ in contents]
    try:
        for path, data in zip(staged, contents, strict=True):
            write_file(path, data)
        yield staged
    finally:
        for path in staged:
            path.unlink(missing_ok=True)


def _publish(staged: list[Path], targets: list[Path], overwrite: bool) -> bool:
    """Move the files into place, or return False if a name is taken."""
    claimed: list[Path] = []
    try:
        moves = list(zip(staged, targets, strict=True))
        for source, target in [] if overwrite else list(moves):
            if _claim(source, target):
                moves.remove((source, target))
            claimed.append(target)
        for source, target in moves:
            try:
                replace_file(source, target)
            except PermissionError as error:
                raise FileError(
                    phrase(
                        "Can't replace {file}; close it in other programs, or save elsewhere.", file=target
                    )
                ) from error
        claimed.clear()
    except FileExistsError:
        return False
    finally:
        for target in claimed:
            target.unlink(missing_ok=True)
    for folder in {target.parent for target in targets}:
        sync_folder(folder)
    return True


def _claim(source: Path, target: Path) -> bool:
    """Create the name exclusively, which settles a race. Returns whether the file is whole already.

    A hard link is. Memory sticks and some shares have none, and get an empty file for a moment.
    """
    try:
        target.hardlink_to(source)
    except (OSError, NotImplementedError):
        target.touch(exist_ok=False)
        return False
    return True
