"""What is done on the People page: renaming, forgetting, and naming people in all transcripts."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox

from stillvoice import People, Person, StillvoiceError
from stillvoice.library import speakers
from stillvoice.transcript.speaker_names import name_key
from stillvoice_app.base import wording
from stillvoice_app.base.background import Background
from stillvoice_app.base.locale import tr, trn
from stillvoice_app.gui.controllers.voice_tasks import VoiceTasks
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.widgets.dialogs import confirm
from stillvoice_app.gui.widgets.messages import PEOPLE, Kind, Message
from stillvoice_app.processes.messages import RememberVoice

if TYPE_CHECKING:
    from stillvoice_app.gui.people.page import PeoplePage


class ManagingPeople:
    def __init__(self, parts: Parts, tasks: VoiceTasks) -> None:
        self._parts, self._tasks = parts, tasks
        self._background = Background(parts, writes=True)

    @cached_property
    def page(self) -> "PeoplePage":
        """Made on first use, so that the window opens sooner."""
        from stillvoice_app.gui.people.page import PeoplePage

        parts = self._parts
        page = PeoplePage(parts.library, parts.messages)
        page.opened.connect(parts.area.show_entry)
        page.rename_wanted.connect(partial(self._guarded, self._rename))
        page.forget_wanted.connect(self._forget)
        page.naming_wanted.connect(partial(self._guarded, self._name_everywhere))
        page.failed.connect(parts.library_panel.failed)
        for signal in (parts.voice_work.ended, parts.library_panel.refreshed):
            signal.connect(lambda *_: page.refresh() if page.isVisible() else None)
        return page

    def show(self) -> None:
        self._parts.area.show_page(self.page, PEOPLE)
        self.page.refresh()
        self.page.setFocus()

    def close(self) -> None:
        self._background.finish()

    def _name_everywhere(self) -> None:
        library = self._parts.library
        entries = (library.entry(entry_id) for entry_id in speakers.with_numbered_speakers(library))
        if heard := [entry for entry in entries if entry.media]:
            self._tasks.name_speakers(heard)
        else:
            self._parts.messages.tell(
                tr("No transcript with a recording has speakers who are still numbered.")
            )

    def _rename(self, old: str, new: str) -> None:
        if new == old:
            return
        parts, count = self._parts, len(People().transcripts(old))
        also = QCheckBox(
            trn(
                "Also rename the speaker in {count} transcript",
                "Also rename the speaker in {count} transcripts",
                count,
            )
        )
        also.setChecked(everywhere := bool(count))
        if count:
            if not confirm(parts.area, tr("Rename"), tr("Rename {old} to {new}?", old=old, new=new), also):
                return
            everywhere = also.isChecked()

        def done(person: Person) -> None:
            self.page.refresh(person.name)
            if everywhere and name_key(old) != name_key(new) and (left := People().transcripts(old)):
                parts.messages.warn(
                    trn(
                        "The old name stays in {count} transcript, because another speaker has the new one.",
                        "The old name stays in {count} transcripts, because another speaker has the new one.",
                        len(left),
                    )
                )

        doing = tr("Renaming {name}…", name=old)
        self._change(old, doing, lambda: People().rename(old, new, in_transcripts=everywhere), done)

    def _forget(self, name: str) -> None:
        question = tr(
            "Forget the voice of {name}? It is erased for good. Transcripts keep the name.", name=name
        )
        if confirm(self._parts.area, tr("Forget"), question):
            tell = self._parts.messages.tell
            self._change(
                name,
                tr("Forgetting {name}…", name=name),
                lambda: People().forget(name),
                lambda _: tell(wording.forgotten(name)),
            )

    def _change(self, name: str, doing: str, work: Callable[[], object], done: Callable[..., object]) -> None:
        parts = self._parts

        def end(report: Callable[..., object], result: object) -> None:
            parts.messages.keep(doing)
            parts.library_panel.refresh()
            if parts.area.entry_id is not None:
                parts.area.reload(parts.area.entry_id)
            report(result)

        # Or it would remember them again under the old name.
        parts.voice_work.drop(lambda t: isinstance(t, RememberVoice) and name_key(t.name) == name_key(name))
        if parts.area.flush():
            parts.messages.keep(doing, Message(doing, Kind.WORK))
            self._background.run(work, partial(end, done), partial(end, parts.library_panel.failed.emit))

    def _guarded(self, run: Callable[..., None], *arguments: str) -> None:
        try:
            run(*arguments)
        except StillvoiceError as error:
            self._parts.library_panel.failed.emit(error)
