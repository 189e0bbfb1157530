"""Giving the work on voices to a worker, and saying what came of it."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from stillvoice import People, StillvoiceError, VoiceMatch
from stillvoice.library import Entry
from stillvoice.library.filing import entry_for
from stillvoice_app.base import wording
from stillvoice_app.base.locale import tr, trn
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.widgets.dialogs import confirm
from stillvoice_app.gui.widgets.messages import Kind, Message
from stillvoice_app.jobs.voice_work import VoiceTask
from stillvoice_app.processes.messages import (
    Ending,
    Failed,
    NameSpeakers,
    RememberVoice,
    SpeakersNamed,
    Stopped,
    VoiceRemembered,
)
from stillvoice_models.base.phrases import sentences


class VoiceTasks:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._work = parts, parts.voice_work
        #: What came of the transcripts that are being named: how many, and the speakers in them.
        self._found: Counter[str] = Counter()
        self._work.progressed.connect(self._show_progress)
        self._work.ended.connect(self._on_end)
        parts.library_panel.deleting.connect(self._work.cancel_for)

    def download_bytes(self) -> int:
        models = self._parts.models.speakers
        return models.download_bytes if models else 0

    def remember(self, entry: Entry, name: str, *, agreed: bool = False) -> None:
        """The voice of the speaker of that name. `agreed` to a download, if one is needed."""
        self._start([entry], partial(RememberVoice, name=name), agreed=agreed)

    def name_speakers(self, entries: Sequence[Entry]) -> None:
        try:
            if People().list():
                self._start(entries, NameSpeakers)
            else:
                self._parts.messages.tell(
                    tr("Nobody is remembered yet; name a speaker, and remember their voice.")
                )
        except StillvoiceError as error:
            self._parts.messages.warn(str(error))

    def _start(
        self, entries: Sequence[Entry], make: Callable[..., VoiceTask], *, agreed: bool = False
    ) -> None:
        parts, size = self._parts, self.download_bytes()
        question = tr(
            "Knowing voices needs two small models, which are downloaded once ({size}).",
            size=wording.size(size),
        )
        if size and not (agreed or confirm(parts.area, tr("Download"), question)):
            return
        if not parts.area.flush():  # the worker reads the text from the library
            return
        now = parts.preferences.now
        for entry in entries:
            if entry.media:
                task = make(entry.id, entry.media, download=size > 0, threads=now.threads, device=now.device)
                self._work.add(task, entry.title)
            else:
                parts.messages.tell(tr("“{title}” has no recording; relink it first.", title=entry.title))

    def _show_progress(self) -> None:
        work, messages = self._work, self._parts.messages
        if not (task := work.task):
            messages.keep(work)
            return
        if work.progress and work.progress.phase == "downloading":
            text = tr("Downloading the speaker models")
        elif isinstance(task, RememberVoice):
            text = tr("Learning the voice of {name}", name=task.name)
        else:
            text = tr("Listening for known voices in “{title}”", title=work.title)
        # Translators: the tasks that wait behind the present one.
        left = trn("{count} more to go", "{count} more to go", len(work.waiting)) if work.waiting else ""
        cancel = tr("Cancel"), partial(work.drop, lambda _: True)
        fraction = work.progress.fraction if work.progress else None
        messages.keep(work, Message(text, Kind.WORK, (cancel,), detail=left, fraction=fraction))

    def _on_end(self, task: VoiceTask, ending: Ending) -> None:
        parts, title = self._parts, self._work.title
        blames_model = isinstance(ending, Failed) and ending.blames_model
        if task.download or blames_model:
            parts.models.refresh()
        if blames_model:
            self._work.drop(lambda _: True)  # They would fare no better.
        if isinstance(task, RememberVoice):
            missed = tr("The voice of {name} was not learnt.", name=task.name)
        else:
            missed = tr("Nobody was named in “{title}”.", title=title)
        match ending:
            case Stopped(crashed=True):
                parts.messages.warn(
                    sentences(missed, tr("The work stopped unexpectedly; try again.")), about=task.entry_id
                )
            case Failed(message):
                parts.messages.warn(sentences(missed, message), about=task.entry_id)
            case VoiceRemembered(person):
                parts.messages.tell(wording.remembered(person))
            case SpeakersNamed(matches) if entry_for(parts.library, task.entry_id, task.media):
                self._take(task.entry_id, matches)
        if self._found and not any(isinstance(later, NameSpeakers) for later, _ in self._work.waiting):
            self._sum_up(task.entry_id)

    def _take(self, entry_id: int, matches: Sequence[VoiceMatch]) -> None:
        pane, names = self._parts.area.pane, {match.speaker: match.name for match in matches if match.sure}
        changed = pane.current.name_speakers(entry_id, names)
        pane.flush()
        pane.current.keep_suggestions(entry_id, matches)
        self._found.update(transcripts=1, named=len(names) * changed, unsure=len(matches) - len(names))

    def _sum_up(self, last: int) -> None:
        found, self._found, area = self._found, Counter(), self._parts.area
        count, named, unsure = found["transcripts"], found["named"], found["unsure"]
        is_shown = count == 1 and area.entry_id == last
        text = (
            trn("Named {count} speaker.", "Named {count} speakers.", named)
            if named
            else tr("Knew nobody for sure.")
        )
        if not is_shown:
            heard = trn("Listened to {count} transcript.", "Listened to {count} transcripts.", count)
            more = trn(
                "For {count} more speaker there is a suggestion in the transcript.",
                "For {count} more speakers there is a suggestion in the transcript.",
                unsure,
            )
            text = sentences(heard, text, more if unsure else "")
        if is_shown and named:
            area.pane.tell(text, (tr("Undo"), area.pane.current.draft.undo))
        else:
            self._parts.messages.tell(text)
