"""Finding each file's own results among those of its name: talk, talk (2) and so on."""

import io
import json
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from stillvoice.audio.parts import first_file
from stillvoice.audio.suffixes import MEDIA_SUFFIXES
from stillvoice.exports import FORMATS
from stillvoice.exports.origins import had_name, note_origin, origins_of, recording_of
from stillvoice.exports.saving import portable_stem, unnumbered

_WORD = re.compile(r"[^\W\d]+")
#: The share of neighbouring words that a text keeps through light corrections, or a newer version's hearing.
_ALIKE = 0.85


@dataclass(eq=False)
class _Result:
    """The files of one stem."""

    stem: str
    files: list[Path]
    #: The recordings that it may be of. Empty if that was not noted, as for a file from another computer.
    origins: set[str]


class EarlierResults:
    def __init__(
        self, sources: Iterable[Path], folder: Path | None, formats: Sequence[str], inputs: Container[Path]
    ) -> None:
        """Without a `folder`, results lie beside their sources."""
        self._formats, self._is_beside = formats, folder is None
        #: The stem of each source's own results, where it has any.
        self.stems: dict[Path, str] = {}
        #: Those among them that rest on the name alone.
        self.presumed: set[Path] = set()
        self._doubtful: dict[Path, list[_Result]] = {}
        #: How many a folder has of each name, also those that the command was not given.
        self._recordings: Counter[tuple[Path, str]] = Counter()
        folders: dict[Path, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
        for source in filter(os.path.isfile, sources):
            place = folder or first_file(source).parent
            folders[place][_folded(portable_stem(source.stem))].append(source)
        for place, namesakes in folders.items():
            found = self._results_in(place, namesakes, inputs)
            # "talk (2)" is first the name of a recording called so, and then a number of "talk".
            for name in sorted(namesakes, key=len, reverse=True):
                left = self._share_out(namesakes[name], found.pop(name, []))
                found[unnumbered(name)] += left

    def recognise(self, source: Path, contents: dict[str, bytes]) -> None:
        """A result of unknown origin is the source's after all if it reads as the new one does."""
        for result in self._doubtful.get(source, ()):
            if any(_reads_as(file, contents) for file in result.files):
                self._doubtful[source].remove(result)
                self.stems[source] = result.stem
                note_origin(source, result.files)
                return

    def _results_in(
        self, folder: Path, names: Container[str], inputs: Container[Path]
    ) -> dict[str, list[_Result]]:
        stems: dict[str, list[Path]] = defaultdict(list)
        with suppress(OSError):
            for file in folder.iterdir():
                self._recordings[folder, _folded(file.stem)] += file.suffix.lower() in MEDIA_SUFFIXES
                if file.suffix[1:] in FORMATS and file.is_file() and file not in inputs:
                    stems[file.stem].append(file)
        found: dict[str, list[_Result]] = defaultdict(list)
        for stem in sorted(stems, key=lambda stem: (len(stem), stem)):
            if (name := _folded(stem)) in names or (name := unnumbered(name)) in names:
                # Runs for different formats may have given one stem to different recordings.
                files = (
                    sorted(file for file in stems[stem] if file.suffix[1:] in self._formats) or stems[stem]
                )
                known = [origins for file in files if (origins := origins_of(file))]
                origins = (set.intersection(*known) or {""}) if known else set()
                found[name].append(_Result(stem, files, origins))
        return found

    def _share_out(self, sources: list[Path], results: list[_Result]) -> list[_Result]:
        """Returns the results that none of the sources has."""
        if not results:
            return []
        free, waiting, by_origin = dict.fromkeys(results), [], defaultdict(list)
        # The formats that are asked for come before others, so that none is made twice.
        for result in sorted(results, key=lambda result: result.files[0].suffix[1:] not in self._formats):
            for origin in result.origins:
                by_origin[origin].append(result)
        unknown = [result for result in results if not result.origins]
        for source in sources:
            recording = recording_of(source)
            corrected = (r for r in unknown if r in free and had_name(recording, r.files[0]))
            if own := next((r for r in by_origin[recording] if r in free), None) or next(corrected, None):
                self.stems[source] = own.stem
                del free[own]
            else:
                waiting.append(source)
        unknown = [result for result in unknown if result in free]
        if self._are_plainly_theirs(waiting, unknown):
            for source, result in zip(waiting, unknown, strict=False):
                self.stems[source] = result.stem
                self.presumed.add(source)
                del free[result]
        else:
            self._doubtful.update(dict.fromkeys(waiting, unknown))
        return list(free)

    def _are_plainly_theirs(self, sources: list[Path], results: list[_Result]) -> bool:
        """Only one file can be meant. In a folder for many, it must also have come before the result."""
        if len(sources) != 1 or not results:
            return False
        if self._is_beside and self._recordings[sources[0].parent, _folded(sources[0].stem)] > 1:
            return sources[0].suffix.lower() not in MEDIA_SUFFIXES
        with suppress(OSError):
            return self._is_beside or (len(results) == 1 and _came_before(sources[0], results[0].files))
        return False


def _came_before(source: Path, results: list[Path]) -> bool:
    """A copy keeps an old recording's date, but its `st_ctime` tells when it arrived."""
    own, theirs = source.stat(), [file.stat() for file in results]
    is_older = any(own.st_mtime <= status.st_mtime for status in theirs)
    return is_older and any(own.st_ctime <= max(status.st_mtime, status.st_ctime) for status in theirs)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _reads_as(file: Path, contents: dict[str, bytes]) -> bool:
    format = file.suffix[1:]
    with suppress(OSError, ValueError, LookupError, TypeError, BadZipFile):
        old, new = _word_pairs(file.read_bytes(), format), _word_pairs(contents[format], format)
        return (old & new).total() >= _ALIKE * max(old.total(), new.total())
    return False


def _word_pairs(content: bytes, format: str) -> Counter[tuple[str, str]]:
    if format == "docx":
        content = ZipFile(io.BytesIO(content)).read("word/document.xml")
    text = json.loads(content)["text"] if format == "json" else content.decode(errors="replace")
    # What every file of a format has would make any two short ones alike.
    text = re.sub(r"<[^<>]*>|^Dialogue:[^,]*(?:,[^,]*){8}", " ", text.split("[Events]")[-1], flags=re.M)
    return Counter(pairwise(["", *_WORD.findall(text.casefold())]))
