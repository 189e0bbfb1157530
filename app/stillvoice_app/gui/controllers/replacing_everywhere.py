"""Replacing a name in many transcripts, taking that back, and clearing the undo history."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from stillvoice import StillvoiceError
from stillvoice.library import Entry, Library, folders, replacements
from stillvoice.library.replacements import Undone
from stillvoice_app.base.background import Background
from stillvoice_app.base.locale import shown, tr, trn
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.widgets.dialogs import confirm
from stillvoice_app.gui.widgets.messages import Kind, Message
from stillvoice_models.base.phrases import sentences

if TYPE_CHECKING:
    from stillvoice.editing.mentions import Mention
    from stillvoice.library.replacing import Replacing
    from stillvoice_app.gui.review.pane import ReviewPane

T = TypeVar("T")
#: How often the open transcript is compared with the library, which a script may have changed.
CATCH_UP_MS = 2000
#: Writing more transcripts takes seconds, for which a job that ends would not wait.
_MANY = 200
_WORK, _OUTCOME = "replacing", "replaced"


class ReplacingEverywhere:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._background = Background(parts, writes=True)
        self._pane: ReviewPane | None = None
        #: The entries of each step that was made since the start. Ctrl+Z reaches no earlier one.
        self._steps: dict[int, Collection[int]] = {}
        self._undone: Undone | None = None
        self._watch = QTimer(parts, interval=CATCH_UP_MS)
        self._watch.timeout.connect(self._catch_up)
        parts.area.pane_made.connect(self._connect)
        parts.library_panel.replace_wanted.connect(lambda entries: self.ask(selected=entries))

    def ask(
        self, old: str = "", new: str = "", match_case: bool = False, selected: Sequence[Entry] = ()
    ) -> None:
        from stillvoice_app.gui.controllers.replace_dialog import ReplaceDialog  # late, as it is slow to load
        from stillvoice_app.jobs.remains import remains

        parts = self._parts
        if self._background.busy or not parts.area.flush():
            return
        parts.library_panel.catch_up()
        listed = parts.library_panel.listed
        chosen = selected or [entry for entry in listed if entry.id == parts.area.entry_id]
        scopes = {}
        if chosen:
            name = (
                tr("In “{title}”", title=chosen[0].title)
                if len(chosen) == 1
                else trn("In {count} selected transcript", "In {count} selected transcripts", len(chosen))
            )
            scopes[name] = [entry.id for entry in chosen]
        own = {entry.folder for entry in chosen}
        for folder in sorted(folders.names(listed), key=lambda name: name not in own):
            name = tr("In the folder “{folder}”", folder=folder)
            scopes[name] = [entry.id for entry in listed if entry.folder == folder]
        scopes[tr("In the whole library")] = [entry.id for entry in listed]
        ours = partial(remains, settings=parts.preferences.now, jobs=list(parts.queue.jobs))
        dialog = ReplaceDialog(parts.library.path, scopes, ours, parts.area.window())
        dialog.scope.setCurrentIndex(0 if chosen else len(scopes) - 1)
        dialog.confirmed.connect(self._replace)
        dialog.start_from(old, new, match_case)
        dialog.open()

    def undo_latest(self) -> None:
        """Also one from before the start, or from a script. So it asks."""
        try:
            step = replacements.latest(self._parts.library)
            words = replacements.words_of(self._parts.library, step) if step else None
        except StillvoiceError as error:
            self._parts.library_panel.failed.emit(error)
            return
        if not step or not words:
            self._parts.messages.tell(tr("There is no replacement to undo."))
        elif confirm(
            self._parts.area,
            # Translators: it stands beside "Cancel", and must differ from it.
            tr("Put it back"),
            tr("Put “{old}” back wherever it became “{new}”?", old=words[0], new=words[1]),
        ):
            self._undo(step)

    def clear_history(self, entry_ids: Collection[int] | None = None) -> None:
        """None stands for the whole library."""
        count = len(self._parts.library_panel.listed if entry_ids is None else entry_ids)
        question = sentences(
            tr("Clear the undo history of all transcripts?")
            if entry_ids is None
            else trn(
                "Clear the undo history of {count} transcript?",
                "Clear the undo history of {count} transcripts?",
                count,
            ),
            tr(
                "Replaced names and earlier texts are erased for good, "
                "also those that Shift+F5 would bring back."
            ),
        )

        def clear(library: Library) -> set[int]:
            replacements.clear_history(
                library, ids := set(library.titles() if entry_ids is None else entry_ids)
            )
            return ids

        def done(ids: set[int]) -> None:
            left = {step: set(own) - ids for step, own in self._steps.items()}
            self._steps, self._undone = {step: own for step, own in left.items() if own}, None
            if self._pane:
                self._pane.current.forget_histories(ids)
            self._parts.messages.tell(tr("Cleared the undo history."))

        if confirm(self._parts.area, tr("Clear"), question):
            self._run(tr("Clearing the undo history…"), count, clear, done)

    def close(self) -> None:
        self._watch.stop()
        self._background.finish()

    def _connect(self, pane: "ReviewPane") -> None:
        self._pane = pane
        pane.find_bar.everywhere_wanted.connect(self.ask)
        pane.current.described.connect(self._extend_history)
        pane.current.draft.edited.connect(self._forget_redo)
        self._watch.start()

    def _replace(self, replacing: "Replacing", spared: "set[Mention]") -> None:
        chosen = [mention for mention in replacing.preview.mentions if mention not in spared]
        ids, remains = {mention.entry_id for mention in chosen}, replacing.preview.remains
        if replacing.preview.near_spellings:
            # Translators: an item in the list of places where a name remains.
            remains = [*remains, tr("any near spelling that you left")]
        if len(chosen) < len(replacing.preview.mentions):
            # Translators: an item in the list of places where a name remains.
            remains = [tr("the places that you unticked"), *remains]
        clear = tr("Clear the history…"), partial(self.clear_history, replacing.entry_ids)

        def done(step: int | None) -> None:
            assert step
            self._steps[step], self._undone = ids, None
            offers = (tr("Undo"), partial(self._undo, step)), clear
            news = sentences(
                trn("Replaced {count} place.", "Replaced {count} places.", len(chosen)),
                trn("{count} transcript was changed.", "{count} transcripts were changed.", len(ids)),
            )
            detail = tr("The name remains in these places: {places}.", places="; ".join(map(shown, remains)))
            self._parts.messages.keep(_OUTCOME, Message(news, Kind.OFFER, offers, detail=detail))

        self._run(tr("Replacing…"), len(ids), partial(replacing.carry_out, spared=spared), done)

    def _undo(self, step: int) -> None:
        def done(outcome: Undone) -> None:
            self._steps.pop(step, None)
            self._undone = None if outcome.kept else outcome
            if self._pane:
                self._pane.current.revive_histories(outcome.restored)
            if outcome.kept:
                self._parts.messages.warn(outcome.summary())
            else:
                self._parts.messages.tell(outcome.summary(), (tr("Redo"), partial(self._redo, outcome)))

        count = len(self._steps.get(step, self._parts.library_panel.listed))
        self._run(tr("Undoing the replacement…"), count, partial(replacements.undo, step=step), done)

    def _redo(self, undone: Undone) -> None:
        def done(step: int) -> None:
            self._steps[step], self._undone = undone.entry_ids, None
            self._parts.messages.tell(
                trn(
                    "Replaced the name again in {count} transcript.",
                    "Replaced the name again in {count} transcripts.",
                    len(undone.entry_ids),
                )
            )

        self._run(
            tr("Replacing…"), len(undone.patches), partial(replacements.record, patches=undone.patches), done
        )

    def _forget_redo(self) -> None:
        if self._undone:
            self._undone = None
            self._extend_history()

    def _extend_history(self) -> None:
        """So that Ctrl+Z and Ctrl+Y reach a replacement once the open transcript's own steps are used up."""
        if self._pane:
            document, undone = self._pane.current.document, self._undone
            open_id = document.entry.id if document else None
            step = max((step for step, ids in self._steps.items() if open_id in ids), default=None)
            self._pane.current.draft.extend_history(
                partial(self._undo, step) if step else None,
                partial(self._redo, undone) if undone and open_id in undone.entry_ids else None,
            )

    def _catch_up(self) -> None:
        parts, current = self._parts, self._pane and self._pane.current
        if not (current and (document := current.document)) or self._background.busy or document.unsaved:
            return

        def is_behind() -> bool:
            return parts.library.entry(document.entry.id).revision != document.revision

        with suppress(StillvoiceError):  # Whatever else meets a fault reports it.
            # A save of our own may be on its way.
            if is_behind() and current.flush() and is_behind():
                parts.area.reload(document.entry.id)
                parts.library_panel.refresh()

    def _run(self, doing: str, count: int, work: Callable[[Library], T], done: Callable[[T], object]) -> None:
        """Nothing can be edited meanwhile. `count` is the number of transcripts that it may write."""
        parts, path = self._parts, self._parts.library.path
        if self._background.busy or not parts.area.flush():
            return
        focused = QApplication.focusWidget()

        def perform() -> T:
            with Library(path) as library:
                return work(library)

        def set_usable(usable: bool) -> None:
            for part in (parts.sidebar, parts.sidebar.rail, parts.area):
                part.setEnabled(usable)
            if count > _MANY:
                (parts.queue.release if usable else parts.queue.hold)()
            parts.messages.keep(_WORK, *[Message(doing, Kind.WORK)] * (not usable))

        def end(report: Callable[..., object], result: T | StillvoiceError) -> None:
            set_usable(True)
            if not isinstance(result, StillvoiceError):
                parts.messages.keep(_OUTCOME)
            report(result)
            self._catch_up()
            self._extend_history()
            parts.library_panel.refresh()
            is_there = focused and isValid(focused) and focused.isVisible()
            (focused if focused and is_there else parts.area).setFocus()

        set_usable(False)
        self._background.run(perform, partial(end, done), partial(end, parts.library_panel.failed.emit))
