"""The row of editing commands, and the same commands on the text's context menu."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QFont
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from stillvoice.editing.operations import Stretch, stretches_to_redo
from stillvoice.editing.text import span_at
from stillvoice_app.base.locale import tr, trn
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.review.text_view.editor import Editor
from stillvoice_app.gui.review.tools.highlights import Highlights
from stillvoice_app.gui.review.tools.speakers import Speakers, menu_entry
from stillvoice_app.gui.widgets.actions import command, item, pop_up, with_keys
from stillvoice_app.gui.widgets.basics import row, scaled
from stillvoice_app.gui.widgets.painted import MARGIN, FlatButton
from stillvoice_app.settings import ZOOM_STEPS

MAX_TERM_CHARACTERS = 80
TEXT_SCALE = 1.25


class Toolbar(QWidget):
    term_chosen = Signal(str)
    redo_chosen = Signal(float, float)

    def __init__(
        self, editor: Editor, speakers: Speakers, preferences: Preferences, find: QAction, play_here: QAction,
        checks: QWidget, highlights: Highlights,
    ) -> None:  # fmt: skip
        super().__init__()
        self._editor, self._speakers, self._preferences = editor, speakers, preferences
        self._play_here, self._highlights = play_here, highlights
        self._undo = command(self, tr("Undo"), editor.draft.undo, "Ctrl+Z")
        self._redo = command(self, tr("Redo"), editor.draft.redo, "Ctrl+Y", "Ctrl+Shift+Z")
        self._glossary = command(self, tr("Add to the &glossary"), self._choose_term, "Ctrl+G")
        self._again = command(self, tr("Transcribe &again with a better model"), self._choose_redo, "Ctrl+R")
        self._zooms = (
            command(self, tr("Larger text"), lambda: self._zoom(1), "Ctrl++", "Ctrl+="),
            command(self, tr("Smaller text"), lambda: self._zoom(-1), "Ctrl+-"),
        )
        tip = with_keys(tr("Say who speaks the selection or the turn"), "Ctrl+T")
        self._speaker = FlatButton(
            "speaker", text=tr("Speaker"), tip=tip, fill=speakers.fill_menu, shrinks=True
        )
        more = FlatButton("more", tip=tr("More commands"), fill=self._fill_more)
        buttons = FlatButton("undo", self._undo), FlatButton("redo", self._redo), FlatButton("search", find)
        menus = self._speaker, highlights.button, more
        layout = row(*buttons, *menus, checks, spacing=2, margins=(4, 3, MARGIN - 8, 3), grow=checks)
        layout.addStretch()
        self.setLayout(layout)
        editor.menu_requested.connect(lambda where: pop_up(self, self._fill_context_menu, where))
        for signal in (editor.draft.replaced, editor.draft.completed, editor.draft.edited):
            signal.connect(self._refresh)
        editor.draft.history_changed.connect(self._refresh)
        self._show_zoom()

    def _refresh(self) -> None:
        draft, editable = self._editor.draft, not self._editor.isReadOnly()
        self._undo.setEnabled(editable and draft.can_undo)
        self._redo.setEnabled(editable and draft.can_redo)
        self._speaker.setEnabled(editable)
        self._again.setEnabled(editable)

    def _choose_term(self) -> None:
        """The selection, or the word at the caret."""
        editor, cursor = self._editor, self._editor.textCursor()
        text = cursor.selectedText()
        if not text and editor.draft.segments:
            index, offset = editor.place_of(cursor.position())
            span = span_at(editor.draft.segments[index], offset)
            text = span.word.word if span else ""
        term = " ".join(text.split()).strip('.,;:!?…"“”„«»()。、，！？「」')
        if 0 < len(term) <= MAX_TERM_CHARACTERS:
            self.term_chosen.emit(term)
        else:
            editor.refused.emit(
                trn(
                    "Select a name or term of up to {count} character to add it.",
                    "Select a name or term of up to {count} characters to add it.",
                    MAX_TERM_CHARACTERS,
                )
            )

    def selected_stretches(self) -> tuple[Stretch, ...]:
        return stretches_to_redo(self._editor.draft.segments, self._editor.selected_segments())

    def _choose_redo(self) -> None:
        stretches = self.selected_stretches()
        start = min((stretch.start for stretch in stretches), default=0.0)
        end = max((stretch.end for stretch in stretches), default=0.0)
        if end > start:
            self.redo_chosen.emit(start, end)
        else:
            self._editor.refused.emit(tr("That segment has no length; select its neighbours too."))

    def _zoom(self, step: int) -> None:
        if (zoom := self._preferences.now.zoom + step) in ZOOM_STEPS:
            self._preferences.update(zoom=zoom)
            self._show_zoom()

    def _show_zoom(self) -> None:
        self._editor.setFont(scaled(QFont(QApplication.font()), TEXT_SCALE * 1.1**self._preferences.now.zoom))

    def _fill_corrections(self, menu: QMenu) -> None:
        editor, editable = self._editor, not self._editor.isReadOnly()
        index = editor.textCursor().blockNumber()
        menu.addAction(self._play_here)
        menu.addSeparator()
        item(menu, menu_entry(tr("&Split here"), "Enter"), editor.split).setEnabled(editable)
        item(menu, tr("&Join to the paragraph above"), lambda: editor.merge(index)).setEnabled(
            editable and index > 0
        )
        menu.addActions([self._glossary, self._again])

    def _fill_more(self, menu: QMenu) -> None:
        self._fill_corrections(menu)
        menu.addSeparator()
        menu.addActions(self._zooms)

    def _fill_context_menu(self, menu: QMenu) -> None:
        editor, editable = self._editor, not self._editor.isReadOnly()
        selected = editor.textCursor().hasSelection()
        self._highlights.fill_menu(menu)
        menu.addSeparator()
        self._fill_corrections(menu)
        if editable:
            self._speakers.fill_menu_at_caret(menu.addMenu(tr("Spea&ker")))
        menu.addSeparator()
        item(menu, tr("Cu&t"), editor.cut).setEnabled(editable and selected)
        item(menu, tr("&Copy"), editor.copy).setEnabled(selected)
        item(menu, tr("&Paste"), editor.paste).setEnabled(editable)
        item(menu, tr("Se&lect all"), editor.selectAll)
