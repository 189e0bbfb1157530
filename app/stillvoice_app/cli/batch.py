"""Working through many files, so that a bad one doesn't stop the others."""

import os
import re
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

from stillvoice import Cancelled, DeviceError, FileError, ModelError, OptionError, join_recordings
from stillvoice.audio.folders import in_natural_order
from stillvoice_app.cli.arguments import expand_wildcards
from stillvoice_app.cli.reporting import describe, report_error, say

MAX_FOLDER_FILES = 100_000


class Batch:
    def __init__(self, arguments: list[str], search: Callable[[Path], Iterable[Path]], kind: str) -> None:
        """`search` lists the files of a folder, and `kind` names them to the user."""
        self._failures = 0
        found: list[Path] = []
        for path in map(Path, expand_wildcards(arguments)):
            if "*" in str(path) and not os.path.lexists(path):
                self._fail(f"No file matches {path}; check the pattern and the folder.")
            elif not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises when access is denied)
                found.append(path)
            elif not (inside := list(islice(search(path), MAX_FOLDER_FILES + 1))):
                self._fail(f"There are no {kind} in {path}; choose another folder.")
            elif len(inside) > MAX_FOLDER_FILES:
                self._fail(f"{path} holds over {MAX_FOLDER_FILES:,} {kind}; give its subfolders one by one.")
            else:
                found += inside
        self.files = list({file.absolute(): file for file in found}.values())

    def join(self, *, quiet: bool) -> None:
        """Take the files as the parts of one recording."""
        if self._failures:
            raise FileError("Nothing was transcribed, because a part of the recording would be missing.")
        if Path("-") in self.files:
            raise OptionError("Standard input can't be joined; save it as a file first.")
        names = list(map(str, self.files))
        # A shell lists part10 before part2, by character or, in most locales, by letter and digit alone.
        if names in (sorted(names), sorted(names, key=lambda name: re.sub(r"[\W_]", "", name).casefold())):
            self.files = in_natural_order(self.files)
        if len(self.files) > 1 and not quiet:
            say(f"Joining, in this order: {', '.join(file.name for file in self.files)}")
        self.files = [join_recordings(self.files)]

    def run(self, work: Callable[[Path, str], None], *, quiet: bool) -> int:
        """Call `work` with each file and a label for it. Returns the exit status."""
        finished = 0
        for number, file in enumerate(self.files, start=1):
            try:
                work(file, f"{file.name} ({number}/{len(self.files)})" if len(self.files) > 1 else file.name)
            except (ModelError, DeviceError, Cancelled, BrokenPipeError):
                raise  # The next file would fare no better.
            except (FileError, OptionError) as error:
                self._fail(str(error) if error.brief or len(self.files) == 1 else f"{file}: {error}")
            except Exception as error:
                self._fail(f"{file}: {describe(error)}")
            else:
                finished += 1
        if len(self.files) > 1 and not quiet:
            say(f"Finished {finished} of {len(self.files)} files.")
        return 1 if self._failures else 0

    def _fail(self, message: str) -> None:
        self._failures += 1
        report_error(message)
