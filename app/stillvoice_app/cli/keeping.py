"""`transcribe --to-library`: keeping each result in the window's library, once."""

import argparse
import hashlib
from contextlib import suppress
from pathlib import Path

from stillvoice import OptionError, StillvoiceError, Transcript
from stillvoice_app.cli.output import identity_of
from stillvoice_app.cli.reporting import say


def add_library_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("library").add_argument
    add("--to-library", action="store_true", help="also keep each transcript in the window's library")
    add("--library-folder", metavar="NAME", help="and put it in this folder there")


def keeping_from(args: argparse.Namespace, *recipe: object) -> "Keeping | None":
    if args.library_folder is not None and not args.to_library:
        raise OptionError("--library-folder names a folder of the library; add --to-library.")
    return Keeping(args.library_folder or "", recipe, quiet=args.quiet) if args.to_library else None


class Keeping:
    """`recipe` is whatever decides a file's transcript."""

    def __init__(self, folder: str, recipe: object, *, quiet: bool) -> None:
        from stillvoice.library import Library

        self._folder, self._recipe, self._quiet = folder, recipe, quiet
        # To learn before slow work whether results can be kept.
        with Library() as library, library.changing():
            pass

    def kept_before(self, source: Path) -> tuple[Transcript, str] | None:
        """The text that the same command has put there, with any corrections since, and its title."""
        from stillvoice.library import Library
        from stillvoice.library.filing import filed_by

        with Library() as library:
            if entry_id := filed_by(library, self._job(source)):
                say(f"{source}: It is transcript {entry_id} of the library already, so that text is used.")
                return library.load(entry_id), library.entry(entry_id).title
        return None

    def keep(self, transcript: Transcript, source: Path) -> None:
        from stillvoice.library import Library, folders
        from stillvoice.library.filing import filed_by

        job = self._job(source)
        with Library() as library:
            with library.changing():
                if not (entry_id := filed_by(library, job)):
                    entry_id = library.add(transcript, source if job else None)
                    library.note(entry_id, job=job)
                    folders.move(library, [entry_id], self._folder)
            with suppress(StillvoiceError):  # It is kept; the window backs up what is left.
                library.back_up_entry(entry_id)
        if not self._quiet:
            say(f"{source} -> transcript {entry_id} of the library")

    def _job(self, source: Path) -> str:
        """Empty for a pipe, which can't be known again."""
        identity = identity_of(source)
        return hashlib.sha256(ascii((*identity, self._recipe)).encode()).hexdigest()[:32] if identity else ""
