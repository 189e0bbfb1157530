"""Marking passages, writing notes on them and quoting them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QMenu, QToolTip, QWidget

from stillvoice import Highlight, StillvoiceError
from stillvoice.editing.highlights import Position, locate, of_selection
from stillvoice.editing.operations import segment_at
from stillvoice.editing.text import line_of
from stillvoice.exports import quote
from stillvoice_app.base.locale import present, shown, tr, trc, trn
from stillvoice_app.gui.playback.player import Player
from stillvoice_app.gui.review.documents.current import CurrentTranscript
from stillvoice_app.gui.review.text_view.editor import Editor
from stillvoice_app.gui.review.tools.highlight_list import HighlightList
from stillvoice_app.gui.review.tools.note_dialog import NoteDialog
from stillvoice_app.gui.widgets.actions import command, item
from stillvoice_app.gui.widgets.basics import plain_tip
from stillvoice_app.gui.widgets.painted import FlatButton
from stillvoice_models.base.phrases import phrase

Act = Callable[[Highlight], None]
_COVERED_CLIP = tr("Save as a clip with words &bleeped…")


class Highlights(QObject):
    #: What was done or refused, and an `Offer` or None.
    done = Signal(str, object)
    #: The stretch of time that the user has gone to.
    reached = Signal(float, float)
    clip_requested = Signal(object)
    covered_clip_requested = Signal(object)

    def __init__(
        self,
        pane: QWidget,
        editor: Editor,
        current: CurrentTranscript,
        player: Player,
        offset: Callable[[], float],
    ) -> None:
        super().__init__(pane)
        self._offset = offset
        self._pane, self._editor, self._current, self._player = pane, editor, current, player
        self._draft = editor.draft
        self._toggle, self._note, self._quote = (
            command(editor, text, partial(self._on_target, act), key)
            for text, act, key in (
                (tr("&Highlight, or remove the highlight"), self.toggle, "Ctrl+Shift+H"),
                (tr("Write a &note…"), self.write_note, "Ctrl+Shift+N"),
                (tr("Copy as a &quote"), self.copy, "Ctrl+Shift+X"),
            )
        )
        self._listing = command(pane, tr("&List of highlights"), self._show_or_hide_list, "F4")
        self._listing.setCheckable(True)
        self.button = FlatButton(
            "highlight",
            text=trc("verb", "Highlight"),
            tip=tr("Highlights and notes"),
            fill=self._fill,
            shrinks=True,
        )
        self.list = HighlightList(self._draft, self._listing)
        self.list.chosen.connect(self.visit)
        self.list.opened.connect(self.write_note)
        self.list.add_command(tr("Write a &note…"), self.write_note, "F2")
        self.list.add_command(tr("Copy as a &quote"), self.copy, "Ctrl+C")
        self.list.add_command(tr("Save as a &clip…"), self.clip_requested.emit)
        self.list.add_command(_COVERED_CLIP, self.covered_clip_requested.emit)
        self.list.add_command(tr("&Remove"), self.toggle, "Del")
        self.list.add_command(tr("Copy &all with their notes"), lambda _: self.copy_all())
        leave = command(self.list, tr("Back to the text"), editor.setFocus, "Esc")
        leave.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        for signal in (self._draft.refreshed, self._draft.completed):
            signal.connect(self._refresh)
        editor.viewport().installEventFilter(self)

    def fill_menu(self, menu: QMenu) -> None:
        menu.addActions([self._toggle, self._note, self._quote])

    def toggle(self, highlight: Highlight) -> None:
        if highlight not in self._draft.highlights:
            self._draft.set_highlights([*self._draft.highlights, highlight])
            cursor = self._editor.textCursor()
            cursor.clearSelection()  # It would hide the colour.
            self._editor.setTextCursor(cursor)
            return
        self._draft.set_highlights(other for other in self._draft.highlights if other != highlight)
        if highlight.note:
            self.done.emit(tr("Removed the highlight and its note."), (tr("Undo"), self._draft.undo))

    def write_note(self, highlight: Highlight) -> None:
        document = self._current.document

        def keep(note: str) -> None:
            # A job that ends meanwhile can put another transcript on show.
            if document is not self._current.document:
                raise StillvoiceError(
                    phrase("Another transcript has been opened; copy your note, and add it again.")
                )
            others = [other for other in self._draft.highlights if other != highlight]
            self._draft.set_highlights(
                others + [replace(highlight, note=note)] * bool(note or highlight.text)
            )

        NoteDialog(highlight, keep, self._pane.window()).open()

    def copy(self, highlight: Highlight) -> None:
        self._copy_quotes([replace(highlight, note="")], tr("Copied the quote."))

    def copy_all(self) -> None:
        self._copy_quotes(self._current.transcript().highlights, tr("Copied the quotes and their notes."))

    def _copy_quotes(self, highlights: Sequence[Highlight], news: str) -> None:
        transcript, title = self._current.transcript(), self._current.title
        try:
            offset = self._offset()
        except StillvoiceError as error:
            self.done.emit(shown(error), None)
            return
        quoted = partial(quote, transcript, title=title, offset=offset, locale=present().name)
        quotes = (f"{quoted(highlight)}\n{highlight.note}".strip() for highlight in highlights)
        QApplication.clipboard().setText("\n\n".join(quotes))
        self.done.emit(news, None)

    def visit(self, highlight: Highlight) -> None:
        if words := locate(self._draft.segments, highlight):
            self._editor.select(words[0].number, words[0].first)
        elif self._draft.segments:
            self._editor.select(segment_at(self._draft.segments, highlight.start), 0)
        self.reached.emit(highlight.start, highlight.end)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._draft.highlights and self._draft.segments:
            place = self._editor.place_of(self._editor.cursorForPosition(event.pos()).position())
            notes = "\n\n".join(highlight.note for highlight in self._around(place) if highlight.note)
            QToolTip.showText(event.globalPos(), plain_tip(notes), self._editor)
            return True
        return False

    def _on_target(self, act: Act) -> None:
        try:
            target = self._target()
        except StillvoiceError as error:
            self.done.emit(shown(error), None)
        else:
            if target:
                act(target)
            else:
                self.done.emit(tr("Select some words first."), None)

    def _target(self) -> Highlight | None:
        """The selection; or else the segment being heard, or the highlight or the segment at the caret."""
        if not (segments := self._draft.segments):
            return None
        first, last = self._editor.selection()
        if not self._editor.textCursor().hasSelection():
            is_heard = self._player.playing and not self._player.sampling
            if not is_heard and (around := self._around(first)):
                return min(around, key=lambda highlight: len(highlight.text))
            index = segment_at(segments, self._player.position) if is_heard else first[0]
            first, last = (index, 0), (index, len(line_of(segments[index])))
        new = of_selection(segments, first, last)
        return next((old for old in self._draft.highlights if replace(old, note="") == new), new)

    def _around(self, place: Position) -> list[Highlight]:
        segments = self._draft.segments
        return [
            highlight
            for highlight in self._draft.highlights
            if highlight.start <= segments[place[0]].end and segments[place[0]].start <= highlight.end
            if (words := locate(segments, highlight))
            and (words[0].number, words[0].first) <= place <= (words[-1].number, words[-1].last)
        ]

    def _fill(self, menu: QMenu) -> None:
        self.fill_menu(menu)
        item(menu, tr("Save as a &clip…"), partial(self._on_target, self.clip_requested.emit))
        item(menu, _COVERED_CLIP, partial(self._on_target, self.covered_clip_requested.emit))
        menu.addSeparator()
        menu.addAction(self._listing)

    def _show_or_hide_list(self) -> None:
        self.list.setVisible(self._listing.isChecked())
        (self.list if self._listing.isChecked() else self._pane).setFocus()

    def _refresh(self) -> None:
        count = len(self._draft.highlights)
        tally = trn("{count} highlight", "{count} highlights", count)
        self.button.setText(tally if count else trc("verb", "Highlight"))
        for action in (self._toggle, self._note):
            action.setEnabled(self._draft.editable)
