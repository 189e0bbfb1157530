"""Where a command's transcripts go: into a folder, beside their sources, or to standard output."""

import argparse
import dataclasses
import json
import os
import re
import stat
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from stillvoice import FileError, OptionError, Transcript
from stillvoice.audio.parts import first_file
from stillvoice.exports import FORMATS, SubtitleStyle, render, save_all
from stillvoice.exports.formats import format_name
from stillvoice.exports.offsets import require_offset
from stillvoice.exports.origins import note_origin, origins_of
from stillvoice.exports.receipts import Receipt, drop_abandoned
from stillvoice.exports.saving import portable_stem, require_writable, write_all
from stillvoice_app.cli.documents import add_document_arguments, document_style, offset_of, titled
from stillvoice_app.cli.earlier_results import EarlierResults
from stillvoice_app.cli.reporting import say
from stillvoice_app.cli.streams import printable, write_output
from stillvoice_models.base.storage import home

#: JSON lets these through, and a terminal obeys them.
_LATER_CONTROLS = re.compile("[\x7f-\x9f]")
STANDARD_INPUT = Path("-")


def add_output_arguments(
    parser: argparse.ArgumentParser, default_format: str = "txt", *, many: bool = False
) -> None:
    """`many` is for a command that takes any number of files."""
    add = parser.add_argument_group("output").add_argument
    add_format_argument(add, default_format)
    add("-o", "--output", metavar="DIR", help="save in this folder (default: print the transcript)")
    add("--beside", action="store_true", help="save in the folder of each file")
    if many:
        add("--skip-existing", action="store_true", help="make only the results that are not there yet")
    add("--overwrite", action="store_true", help="replace earlier results instead of numbering the new ones")
    add("-q", "--quiet", action="store_true", help="show only notices and errors")
    parser.set_defaults(default_format=default_format, skip_existing=False)
    add_style_arguments(parser)


def add_format_argument(add: Callable[..., object], default: str) -> None:
    meaning = f"any of {', '.join(FORMATS)}, or all (default: {default})"
    add("-f", "--format", action="append", metavar="FORMAT,...", help=meaning)


def add_style_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--offset",
        default="0",
        metavar="TIME|source",
        help="add this to all times, as in 10:00:00:00 or -2.5; source is the recording's own timecode",
    )
    add_document_arguments(parser)

    usual = SubtitleStyle()
    add = parser.add_argument_group("subtitles (srt, vtt, ass and lrc)").add_argument
    add("--line-width", type=int, metavar="N", help="default: 42; Chinese and Korean 16, Japanese 13")
    add("--max-lines", type=int, metavar="N", help=f"lines a cue (default: {usual.max_lines})")
    add("--max-words", type=int, metavar="N", help="words a cue (default: no limit)")
    for flag, meaning, default in (
        ("--min-duration", "the shortest cue", usual.min_duration),
        ("--max-duration", "the longest cue", usual.max_duration),
        ("--gap", "blank time between cues", usual.gap),
        ("--max-pause", "a longer pause ends the cue", usual.max_pause),
    ):
        add(flag, type=float, metavar="SECONDS", help=f"{meaning} (default: {default:.3g})")
    add(
        "--reading-speed",
        type=float,
        metavar="N",
        help=f"characters a second (default: {usual.reading_speed:g})",
    )
    add("--word-marks", action="store_true", help="mark when each word is spoken, in vtt, ass and lrc")
    add("--highlight-words", action="store_true", help="underline each word in turn, in srt and vtt")
    add(
        "--no-speaker-names", dest="speaker_names", action="store_false", help="leave them out of srt and lrc"
    )


def formats_of(args: argparse.Namespace, default: str) -> list[str]:
    listed = ",".join(args.format or [default]).replace(",", " ").split()
    return list(FORMATS if "all" in listed else dict.fromkeys(map(format_name, listed or [""])))


def subtitle_style(args: argparse.Namespace) -> SubtitleStyle:
    return SubtitleStyle(**_limits(args))


def _limits(args: argparse.Namespace) -> dict[str, Any]:
    names = (field.name for field in dataclasses.fields(SubtitleStyle))
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def require_folder_name(folder: Path) -> None:
    if not os.path.isdir(folder) and (suffix := folder.suffix[1:].lower()) in FORMATS:  # noqa: PTH112
        raise OptionError(f"-o takes a folder, not a file name; use -o {folder.parent} --format {suffix}.")


def identity_of(source: Path) -> tuple[str, int, int] | None:
    """What tells a file from one that was changed or put in its place. None for a pipe."""
    with suppress(OSError, ValueError):
        if source != STANDARD_INPUT and stat.S_ISREG((status := source.stat()).st_mode):
            return os.path.realpath(source), status.st_size, status.st_mtime_ns
    return None


class PathSet:
    """Paths compared as the least strict file system would: through links, and whatever their case."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._keys = set(map(self._key, paths))

    def __contains__(self, path: object) -> bool:
        return isinstance(path, Path) and self._key(path) in self._keys

    def update(self, paths: Iterable[Path]) -> None:
        self._keys.update(map(self._key, paths))

    def discard(self, paths: Iterable[Path]) -> None:
        self._keys.difference_update(map(self._key, paths))

    @staticmethod
    def _key(path: Path) -> str:
        return unicodedata.normalize("NFC", os.path.realpath(path)).casefold()


class Output:
    """Checks the output flags when made, and the folder in `prepare`: both before any slow work."""

    def __init__(
        self,
        args: argparse.Namespace,
        render: Callable[..., bytes] = render,
    ) -> None:
        self._render, self._document = render, document_style(args)
        self._formats, self._style = formats_of(args, args.default_format), subtitle_style(args)
        self.has_limits = any(not isinstance(value, bool) for value in _limits(args).values())
        self._folder = None if args.output in (None, "-") else Path(os.path.expanduser(args.output))  # noqa: PTH111
        self._overwrite, self._quiet = args.overwrite, args.quiet
        self._beside = args.beside
        self.prints = self._folder is None and not self._beside
        self._skips = args.skip_existing
        require_offset(args.offset)
        self._offset: str = args.offset
        self._offsets: dict[Path, float] = {}
        self._kept = PathSet(())
        self._earlier = EarlierResults((), None, (), ())
        self._receipts: dict[Path, Receipt] = {}
        self._several = self._printed = False
        if self._beside and args.output:
            raise OptionError("Results can't be both beside each file and in one folder; use --beside or -o.")
        if args.skip_existing and self._overwrite:
            raise OptionError("Results can't be both kept and replaced; use --skip-existing or --overwrite.")
        if self.prints:
            if args.skip_existing:
                raise OptionError("--skip-existing needs a place to look; add --beside or -o FOLDER.")
            if len(self._formats) > 1:
                raise OptionError("Only one format can be printed; add -o FOLDER to save several.")
            if self._formats == ["docx"]:
                raise OptionError("A docx file can't be printed; add -o FOLDER to save it.")
        elif self._folder:
            require_folder_name(self._folder)

    def prepare(self, sources: list[Path], other_inputs: Iterable[Path] = ()) -> None:
        self._several = len(sources) > 1
        if self._folder is not None:
            require_writable(self._folder)
        if self._beside and STANDARD_INPUT in sources:
            raise OptionError("Standard input has no folder to save beside; use -o FOLDER.")
        if not self.prints:
            self._kept.update([*sources, *other_inputs])
        if not self.prints and (self._skips or self._overwrite):
            self._earlier = EarlierResults(sources, self._folder, self._formats, self._kept)
        if self._overwrite:
            self._reserve_own_results()
        if len(sources) == 1:
            self._offset_of(sources[0])

    def saved_before(self, source: Path, *recipe: object) -> bool:
        """Whether this file's results are to be skipped, or an unfinished run of this command saved them.

        Ask before `write`. `recipe` is whatever else decides the transcript.
        """
        if self._skips and source in self._earlier.presumed:
            note_origin(source, filter(os.path.isfile, self._own_results(source).values()))
        if self._is_skipped(source):
            return True
        offset = self._offset_of(source)
        if not (identity := identity_of(source)):
            return False
        if self._beside:
            require_writable(self._folder_of(source))
        if self.prints or self._skips:
            return False
        where = *identity, os.path.realpath(self._folder_of(source))
        looks = self._formats, self._style, self._document, offset
        receipt = self._receipts[source] = Receipt(where, *looks, self._overwrite, recipe)
        saved = receipt.saved(unchanged=self._overwrite)
        self._kept.update(saved)
        if saved:
            self.tell(
                f"{source} -> {', '.join(map(str, saved))} (saved by an earlier run that did not finish)"
            )
        return bool(saved)

    def finish(self, status: int) -> int:
        """Passes on the exit status. After a failure, the next run still knows what has been saved."""
        for receipt in () if status else self._receipts.values():
            receipt.discard()
        drop_abandoned()
        return status

    def write(self, transcript: Transcript, source: Path, title: str = "") -> None:
        """Once a name has been replaced, files are named `title`, since the source's name may hold it."""
        if self.prints:
            write_output(self._printable(transcript, source))
            self._printed = True
            return
        document, offset = titled(self._document, source), self._offset_of(source)
        contents = {
            name: self._render(transcript, name, self._style, document, offset=offset)
            for name in self._formats
        }
        if self._skips:
            self._earlier.recognise(source, contents)
            if self._is_skipped(source):
                return
            contents = {name: contents[name] for name in self._missing(source)}
        folder, stem = self._folder_of(source), self._stem_of(source)
        if transcript.pseudonymised and title not in ("", source.stem):
            stem = portable_stem(title)
            paths = {name: folder / f"{stem}.{name}" for name in contents}
            there = {name for name, path in paths.items() if path.is_file() and path not in self._kept}
            if not (contents := {n: c for n, c in contents.items() if not (self._skips and n in there)}):
                self.tell(f"{source}: skipped, as its results are there already.")
                return
        elif self._overwrite:
            self._kept.discard(self._own_results(source).values())
        if receipt := self._receipts.get(source):
            saved = receipt.save(contents, folder, stem, overwrite=self._overwrite, keep=self._kept)
        else:
            saved = write_all(contents, folder, stem, self._overwrite, self._kept)
        self._kept.update(saved)
        if source != STANDARD_INPUT:
            note_origin(source, saved)
        self.tell(f"{source} -> {', '.join(map(str, saved))}")

    def tell(self, news: str) -> None:
        if not self._quiet:
            say(news)

    def could_save(self, file: Path) -> bool:
        """Whether a source lies where results go, and has one of their formats."""
        if self.prints or file.suffix[1:] not in self._formats:
            return False
        return file.parent in PathSet([self._folder_of(file)])

    def write_or_rescue(self, transcript: Transcript, source: Path, title: str = "") -> None:
        """An hour's work must outlive a memory stick that was pulled out meanwhile."""
        try:
            self.write(transcript, source, title)
        except FileError as error:
            try:
                (copy,) = save_all(transcript, home() / "unsaved", self._stem_of(source), ["json"])
            except FileError:
                raise error from None
            raise FileError(f"{error} The transcript is kept for `stillvoice export` in {copy}") from error

    def _offset_of(self, source: Path) -> float:
        if source not in self._offsets:
            self._offsets[source] = offset_of(source, self._offset, self._document)
        return self._offsets[source]

    def _folder_of(self, source: Path) -> Path:
        return self._folder or first_file(source).parent

    def _stem_of(self, source: Path) -> str:
        return self._earlier.stems.get(source) or ("transcript" if source == STANDARD_INPUT else source.stem)

    def _own_results(self, source: Path) -> dict[str, Path]:
        """Where each format belongs, if the source has earlier results."""
        stem = self._earlier.stems.get(source)
        return {name: self._folder_of(source) / f"{stem}.{name}" for name in self._formats if stem}

    def _missing(self, source: Path) -> list[str]:
        own = self._own_results(source)
        return [name for name in self._formats if not os.path.isfile(own.get(name, ""))]  # noqa: PTH113

    def _is_skipped(self, source: Path) -> bool:
        if skipped := self._skips and not self._missing(source):
            self.tell(f"{source}: skipped, as its results are there already.")
        return bool(skipped)

    def _reserve_own_results(self) -> None:
        """So that each source replaces its own, and not those of another of its name.

        A file of the plain name that is not known to be another's is the one that the user means.
        """
        for source in list(self._earlier.stems):
            own = self._own_results(source).values()
            plain = (path.with_stem(portable_stem(source.stem)) for path in own)
            is_meant = any(p not in self._kept and p.is_file() and not origins_of(p) for p in plain)
            if is_meant or source in self._earlier.presumed or any(path in self._kept for path in own):
                del self._earlier.stems[source]
            else:
                self._kept.update(own)

    def _printable(self, transcript: Transcript, source: Path) -> bytes:
        offset = self._offset_of(source)
        text = render(transcript, self._formats[0], self._style, self._document, offset=offset).decode()
        if self._formats == ["json"]:
            if self._several:
                text = json.dumps({"file": str(source), **json.loads(text)}, ensure_ascii=False) + "\n"
            text = _LATER_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
        elif self._several:
            text = "\n" * self._printed + f"==> {printable(str(source))} <==\n{text}"
        return text.encode(errors="backslashreplace")
