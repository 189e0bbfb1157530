"""Giving a transcript that exists its speakers, by their voices."""

from functools import partial
from typing import TYPE_CHECKING

from stillvoice.library.filing import entry_for
from stillvoice_app.base.locale import tr, trn
from stillvoice_app.gui.controllers.entry_progress import report_progress
from stillvoice_app.gui.controllers.speakers_dialog import SpeakersDialog
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.widgets.messages import Kind, Message
from stillvoice_app.processes.messages import Ending, Failed, FindSpeakers, SpeakersFound, Stopped
from stillvoice_models.base.phrases import sentences

if TYPE_CHECKING:
    from stillvoice_app.gui.review.pane import ReviewPane


class FindingSpeakers:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        report_progress(
            parts.speaker_finder, parts.messages, tr("Finding speakers"), tr("Downloading the speaker models")
        )
        parts.area.pane_made.connect(self._connect)
        parts.speaker_finder.ended.connect(self._on_end)
        parts.library_panel.deleting.connect(parts.speaker_finder.cancel_for)

    def _connect(self, pane: "ReviewPane") -> None:
        pane.speakers.finding_wanted.connect(self._ask)

    def _ask(self) -> None:
        parts, current = self._parts, self._parts.area.pane.current
        if not current.document:
            return
        entry, models = current.document.entry, parts.models.speakers
        if parts.speaker_finder.task:
            parts.messages.tell(
                tr(
                    "The speakers of “{title}” are being found; wait, or cancel that.",
                    title=parts.speaker_finder.title,
                ),
                (tr("Cancel that"), parts.speaker_finder.worker.cancel),
            )
        elif not (recording := parts.area.pane.transport.player.media):
            parts.area.pane.tell(tr("The recording is missing; relink it first."))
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
        self._parts.messages.keep(("speakers", task.entry_id))
        task.count, task.afresh = dialog.count.currentIndex() or None, dialog.afresh.isChecked()
        if self._parts.area.flush():  # the worker reads the text from the library
            self._parts.speaker_finder.start(task, title)

    def _on_end(self, task: FindSpeakers, ending: Ending) -> None:
        parts, title = self._parts, self._parts.speaker_finder.title
        if task.download or (isinstance(ending, Failed) and ending.blames_model):
            parts.models.refresh()
        match ending:
            case Stopped(crashed=True):
                parts.messages.warn(
                    tr(
                        "Finding the speakers of “{title}” stopped unexpectedly; ask again to continue.",
                        title=title,
                    ),
                    about=task.entry_id,
                )
                return
            case Failed(message):
                missed = tr("The speakers of “{title}” were not found.", title=title)
                parts.messages.warn(sentences(missed, message), about=task.entry_id)
            case SpeakersFound() if entry_for(parts.library, task.entry_id, task.media):
                self._take(task, ending, title)
            case SpeakersFound():
                parts.messages.warn(
                    tr("“{title}” got no speakers: it is gone or has another recording.", title=title)
                )
        parts.queue.discard_journals(task.media)  # they hold voice prints

    def _take(self, task: FindSpeakers, found: SpeakersFound, title: str) -> None:
        area, pane = self._parts.area, self._parts.area.pane
        names = {match.speaker: match.name for match in found.matches if match.sure}
        changed = pane.current.take_speakers(task.entry_id, found.segments, names, afresh=task.afresh)
        pane.flush()
        pane.current.keep_suggestions(task.entry_id, found.matches)
        count = len({segment.speaker for segment in found.segments} - {None})
        messages, entry_id = self._parts.messages, task.entry_id
        if area.entry_id != entry_id:
            messages.tell(
                tr("The speakers of “{title}” have been found.", title=title),
                (tr("Open"), lambda: area.show_entry(entry_id)),
            )
        elif changed:
            news = trn("Found {count} person.", "Found {count} people.", count)
            known = tr("Known by voice: {names}.", names=list(names.values())) if names else ""
            pane.tell(sentences(news, known), (tr("Undo"), pane.current.draft.undo))
        else:
            pane.tell(tr("Found the same speakers as before."))
        notes = (Message(notice.message, Kind.OFFER, about=entry_id) for notice in found.notices)
        messages.keep(("speakers", entry_id), *notes)
