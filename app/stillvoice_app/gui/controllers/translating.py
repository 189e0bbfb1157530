"""Translating a transcript, and going between it and its translation."""

from contextlib import suppress
from typing import TYPE_CHECKING

from stillvoice import StillvoiceError
from stillvoice.library import Entry
from stillvoice.library.translations import counterpart
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.controllers.redo import Redo
from stillvoice_app.gui.parts import Parts

if TYPE_CHECKING:
    from stillvoice_app.gui.review.pane import ReviewPane


class Translating:
    def __init__(self, parts: Parts, redo: Redo) -> None:
        self._parts, self._redo = parts, redo
        parts.library_panel.translation_wanted.connect(self._translate)
        parts.area.pane_made.connect(self._on_pane)

    def _on_pane(self, pane: "ReviewPane") -> None:
        pane.header.translation_wanted.connect(lambda: self._translate(self._parts.area.entry_id or 0))
        pane.header.counterpart.clicked.connect(self._open_counterpart)
        pane.current.described.connect(self._show_link)
        self._parts.library_panel.refreshed.connect(self._show_link)

    def _counterpart(self, entry_id: int | None) -> Entry | None:
        entries = self._parts.library_panel.listed
        return next((counterpart(entries, entry) for entry in entries if entry.id == entry_id), None)

    def _show_link(self) -> None:
        button, other = self._parts.area.pane.header.counterpart, self._counterpart(self._parts.area.entry_id)
        button.setVisible(other is not None)
        button.setText(
            tr("Open the translation") if other and other.translation_of else tr("Open the original")
        )

    def _open_counterpart(self) -> None:
        if other := self._counterpart(self._parts.area.entry_id):
            self._parts.area.show_entry(other.id)

    def _translate(self, entry_id: int) -> None:
        parts, recipe = self._parts, self._parts.preferences.now.recipe()
        if (other := self._counterpart(entry_id)) and not other.partial:
            parts.area.show_entry(other.id)
            return
        try:
            original = parts.library.load(entry_id)
        except StillvoiceError as error:
            parts.library_panel.failed.emit(error)
            return
        # Voices need not be told apart again, since the translation takes over the original's speakers.
        recipe = recipe.with_options(speakers="off").hearing_as(original)
        recipe = recipe.with_options(translate=True, language=None, candidates=())
        spoken = sorted({original.language, *(s.language for s in original.segments)} - {None}, key=str)
        with suppress(StillvoiceError):  # An imported file may name a language that Whisper lacks.
            recipe = recipe.with_options(
                **{"language": spoken[0]} if len(spoken) == 1 else {"candidates": spoken}
            )
        self._redo.whole(entry_id, recipe)
