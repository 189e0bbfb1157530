"""What goes with a deleted transcript besides its text: its jobs and, if asked, its recording."""

import os
from collections.abc import Iterable, Sequence

from stillvoice.audio.parts import files_of, is_joined
from stillvoice.erasing import erase_files
from stillvoice.errors import attempting
from stillvoice.library import Entry, Library
from stillvoice_app.capture import takes
from stillvoice_app.jobs.job import Job
from stillvoice_models.base.phrases import phrase


class Deletion:
    """Of some entries, for the window and the command line."""

    def __init__(self, library: Library, entries: Sequence[Entry], jobs: Iterable[Job]) -> None:
        self._library, self._entries = library, entries
        ids, attempts = {entry.id for entry in entries}, {entry.job for entry in entries if entry.job}
        #: The jobs that redo the entries, or that stopped and left them; the caller removes these.
        self.jobs: list[Job] = []
        self._other_jobs: list[Job] = []
        for job in jobs:
            is_theirs = job.redo_of in ids or (job.state.stopped and job.attempt in attempts)
            (self.jobs if is_theirs else self._other_jobs).append(job)
        made = {e.media for e in entries if e.media and (takes.is_take(e.media) or is_joined(e.media))}
        if made:
            used = [e.media for e in library.entries() if e.media and e.id not in ids]
            used += [job.media for job in self._other_jobs]
            real = {os.path.realpath(file) for media in used for file in (media, *files_of(media))}
            made = {path for path in made if os.path.realpath(path) not in real}
        self._lists_of_parts = set(filter(is_joined, made))
        #: The entries' recordings that Stillvoice made, and that no other entry or job uses.
        self.recordings = made - self._lists_of_parts

    def carry_out(self, *, with_recordings: bool) -> None:
        """Files go first, so that after a failure the entry is still there to be deleted again."""
        queued = {job.media for job in self._other_jobs if job.started}
        for path in self._lists_of_parts:
            with attempting(phrase("Can't delete {file}.", file=path)):
                erase_files([path])
        for entry in self._entries:
            if entry.media and takes.is_take(entry.media):
                failure = phrase("Can't delete the recording {file}.", file=entry.media)
                with attempting(failure, phrase("Close what plays it and try again.")):
                    erase_files([takes.captions_of(entry.media)])
                    erase_files([entry.media] if with_recordings and entry.media in self.recordings else [])
            self._library.delete(entry.id, queued)
