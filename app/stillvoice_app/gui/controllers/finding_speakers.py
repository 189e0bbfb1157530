"""Giving a transcript that exists its speakers: by their voices, or by transcribing each channel or track."""

from functools import partial
from typing import TYPE_CHECKING

from stillvoice.library.filing import entry_for
from stillvoice_app.gui import wording
from stillvoice_app.gui.controllers.redo import Redo
from stillvoice_app.gui.controllers.speakers_dialog import SpeakersDialog
from stillvoice_app.gui.parts import Parts
from stillvoice_app.processes.messages import Ending, Failed, FindSpeakers, SpeakersFound, Stopped

if TYPE_CHECKING:
    from stillvoice_app.gui.review.pane import ReviewPane


class FindingSpeakers:
    def __init__(self, parts: Parts, redo: Redo) -> None:
        self._parts, self._redo = parts, redo
        parts.area.pane_made.connect(self._connect)
        parts.speaker_finder.ended.connect(self._on_end)
        parts.library_panel.deleting.connect(parts.speaker_finder.cancel_for)

    def _connect(self, pane: "ReviewPane") -> None:
        pane.speakers.finding_wanted.connect(self._ask)
        pane.speaker_bar.separating_wanted.connect(self._transcribe_apart)

    def _ask(self) -> None:
        parts, current = self._parts, self._parts.area.pane.current
        if not current.document:
            return
        entry, models = current.document.entry, parts.models.speakers
        if parts.speaker_finder.task:
            parts.banner.tell(
                f"The speakers of “{parts.speaker_finder.title}” are being found; wait, or cancel."
            )
        elif not (recording := parts.area.pane.transport.player.media):
            parts.area.pane.toast.tell("The recording is missing; relink it first.")
        else:
            missing = models.download_bytes if models else 0
            has_given = any(segment.speaker_is_given for segment in current.draft.segments)
            dialog = SpeakersDialog(entry.title, missing, parts.area, has_given=has_given)
            now = parts.preferences.now
            task = FindSpeakers(
                entry.id, recording, download=missing > 0, threads=now.threads, device=now.device
            )
            dialog.accepted.connect(partial(self._start, task, entry.title, dialog))
            dialog.open()

    def _start(self, task: FindSpeakers, title: str, dialog: SpeakersDialog) -> None:
        task.count, task.afresh = dialog.count.currentIndex() or None, dialog.afresh.isChecked()
        if self._parts.area.flush():  # the worker reads the text from the library
            self._parts.speaker_finder.start(task, title)

    def _on_end(self, task: FindSpeakers, ending: Ending) -> None:
        parts, title = self._parts, self._parts.speaker_finder.title
        if task.download or (isinstance(ending, Failed) and ending.blames_model):
            parts.models.refresh()
        match ending:
            case Stopped(crashed=True):
                parts.banner.warn(
                    f"Finding the speakers of “{title}” stopped unexpectedly; ask again to continue."
                )
                return
            case Failed(message):
                parts.banner.warn(f"The speakers of “{title}” were not found. {message}")
            case SpeakersFound() if entry_for(parts.library, task.entry_id, task.media):
                self._take(task, ending, title)
            case SpeakersFound():
                parts.banner.warn(f"“{title}” got no speakers: it is gone or has another recording.")
        parts.queue.discard_journals(task.media)  # they hold voice prints

    def _take(self, task: FindSpeakers, found: SpeakersFound, title: str) -> None:
        area, pane = self._parts.area, self._parts.area.pane
        changed = pane.current.take_speakers(task.entry_id, found.segments, afresh=task.afresh)
        pane.flush()
        count = len({segment.speaker for segment in found.segments} - {None})
        news = f"Found {wording.people(count)}" if changed else "Found the same speakers as before"
        if area.entry_id == task.entry_id:
            pane.toast.tell(f"{news}.", ("Undo", pane.current.draft.undo) if changed else None)
        else:
            self._parts.banner.tell(f"{news} in “{title}”.", ("Open", lambda: area.show_entry(task.entry_id)))
        for notice in found.notices:
            self._parts.banner.tell(notice.message)

    def _transcribe_apart(self, speakers: str) -> None:
        if document := self._parts.area.pane.current.document:
            details, recipe = document.details, self._parts.preferences.now.recipe()
            recipe, translate = recipe.hearing_as(details), bool(details.translated_from)
            self._redo.whole(document.entry.id, recipe.with_options(speakers=speakers, translate=translate))
