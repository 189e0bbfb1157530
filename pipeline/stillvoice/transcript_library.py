"""The transcripts that the window keeps, for programs."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from stillvoice.errors import OptionError, StillvoiceError
from stillvoice.transcript import Highlight, Transcript

if TYPE_CHECKING:
    from stillvoice.library import Entry, Hit, Library
    from stillvoice.library.replacements import Undone
    from stillvoice.library.replacing import Replacement
    from stillvoice.library.restoring import Restored


class TranscriptLibrary:
    """It holds nothing open between calls, so any thread may use it, also while the window is open."""

    def entries(self, *, folder: str | None = None, order: str = "newest") -> "list[Entry]":
        """`order` is newest, oldest, title or longest. The folder "" has those that are in none."""
        from stillvoice.library import folders

        with _opened() as library:
            return folders.in_order(folders.inside(library.entries(), folder), order)

    def search(
        self, words: str, *, folder: str | None = None, speaker: str | None = None, limit: int = 100
    ) -> "list[Hit]":
        """With a `speaker`, only in what that person says."""
        within = None if folder is None else {entry.id for entry in self.entries(folder=folder)}
        with _opened() as library:
            return library.search(words, limit, within, speaker)

    def load(self, entry_id: int) -> Transcript:
        from stillvoice.library import MissingEntry

        with _opened() as library, suppress(MissingEntry):
            if 0 < entry_id < 2**63:
                return library.load(entry_id)
        raise OptionError(  # untranslated
            f"The library has no transcript {entry_id}; list its entries to see their ids."
        )

    def add(
        self,
        transcript: Transcript,
        media: str | os.PathLike[str] | None = None,
        *,
        title: str | None = None,
        folder: str = "",
    ) -> int:
        """Returns its id. `media` is the recording, whose name is the title unless one is given."""
        from stillvoice.library import folders

        with _opened() as library:
            with library.changing():
                entry_id = library.add(transcript, None if media is None else Path(media), title)
                folders.move(library, [entry_id], folder)
            with suppress(StillvoiceError):  # It is added; the window backs up what is left.
                library.back_up_entry(entry_id)
        return entry_id

    def replace(
        self,
        old: str,
        new: str,
        ids: Iterable[int] = (),
        *,
        folder: str | None = None,
        all: bool = False,
        also: Iterable[str] = (),
        match_case: bool = False,
        dry_run: bool = False,
    ) -> "Replacement":
        """Replace whole words in text, speakers, notes and titles: in all the chosen transcripts, or none.

        Choose them by `ids`, `folder` or `all`. `also` are other spellings of `old` to replace with it.
        """
        from stillvoice.editing.substitution import Substitution
        from stillvoice.library import folders
        from stillvoice.library.replacing import Replacing

        names = Substitution(old, new, [also] if isinstance(also, str) else [*also], match_case=match_case)
        with _opened() as library:
            replacing = Replacing(library, names, folders.chosen(library, ids, folder, all))
            if not dry_run:
                replacing.carry_out(library)
        return replacing.preview

    def undo_replace(self) -> "Undone":
        """Take back the latest replacement, in all its transcripts."""
        from stillvoice.library import replacements

        with _opened() as library:
            return replacements.undo(library)

    def clear_history(
        self, ids: Iterable[int] = (), *, folder: str | None = None, all: bool = False
    ) -> list[int]:
        """Erase the earlier texts of these transcripts for good. Returns the ids of those that had any."""
        from stillvoice.library import folders, replacements

        with _opened() as library:
            return replacements.clear_history(library, folders.chosen(library, ids, folder, all))

    def save_clip(
        self,
        entry_id: int,
        start: float,
        end: float,
        path: str | os.PathLike[str],
        *,
        bleep: Iterable[str] = (),
        silence: Iterable[str] = (),
        keep_names: bool = False,
        overwrite: bool = False,
    ) -> dict[str, list[tuple[float, float]]]:
        """Save a passage's sound with these words covered, and return the times `bleeped` and `silenced`.

        Names that were replaced are bleeped too, unless `keep_names`.
        """
        from stillvoice.library import clipping, folders

        with _opened() as library:
            folders.chosen(library, [entry_id], None, False)
            return clipping.clip(
                library, entry_id, Highlight(start, end), Path(path), bleep=bleep, silence=silence,
                keep_names=keep_names, overwrite=overwrite,
            )  # fmt: skip

    def backup(self, path: str | os.PathLike[str], *, overwrite: bool = False, voices: bool = False) -> int:
        """Write every transcript into one ZIP file, and return their number.

        Damaged ones are left out, and named by an error once the file is written. With `voices`, it also
        holds the remembered people's voice prints.
        """
        from stillvoice.library import backup_file

        with _opened() as library:
            return backup_file.write(library, Path(path), overwrite=overwrite, voices=voices)

    def restore(self, path: str | os.PathLike[str], *, keep_both: bool = False) -> "Restored":
        """Add the transcripts that the library lacks. `keep_both` also adds those whose text differs."""
        from stillvoice.library.restoring import restore

        with _opened() as library:
            return restore(library, Path(path), keep_both=keep_both)


def _opened() -> "Library":
    # Late, so that `import stillvoice` stays quick.
    from stillvoice.library import Library

    return Library()
