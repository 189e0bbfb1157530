"""Find and replace within the open transcript."""

from functools import partial

import regex
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from stillvoice.editing.draft import Change
from stillvoice.editing.finding import Edit, Matches, RunningText
from stillvoice.editing.patterns import search_pattern
from stillvoice.editing.substitution import MAX_CHARACTERS, fitted
from stillvoice.text.spacing import controls_as_spaces
from stillvoice_app.base.background import Background
from stillvoice_app.base.locale import tr, trc, trn
from stillvoice_app.gui.review.text_view.editor import Editor
from stillvoice_app.gui.review.text_view.tints import Tints
from stillvoice_app.gui.review.text_view.view import KEEP_ANCHOR
from stillvoice_app.gui.widgets.actions import command
from stillvoice_app.gui.widgets.basics import button, field, row
from stillvoice_app.gui.widgets.painted import MARGIN, FlatButton, QuietLabel
from stillvoice_app.gui.widgets.wrapping import wrapping_row

#: With more matches, their new times are worked out on a thread.
QUICK_MATCHES = 100
#: It leaves the fields enough of the narrowest window.
_WIDEST_BUTTONS = 410


class FindBar(QWidget):
    #: The replacement, and how many times it was made.
    replaced = Signal(str, int)
    #: The words to find and their pattern while the text has no match, and otherwise no words.
    unmatched = Signal(str, object)
    #: With the words, their replacement, and whether case counts.
    everywhere_wanted = Signal(str, str, bool)

    def __init__(self, pane: QWidget, editor: Editor, tints: Tints) -> None:
        super().__init__()
        self._editor, self._tints = editor, tints
        self._background = Background(self)
        self._text: RunningText | None = None
        self._found: Matches | None = None
        self.open_action = command(pane, tr("Find and replace"), self.open, "Ctrl+F", "Ctrl+H")
        previous = command(pane, tr("Previous match"), lambda: self.step(-1), "Shift+F3")
        following = command(pane, tr("Next match"), lambda: self.step(1), "F3")
        self.wanted, self.replacement = field(tr("Find")), field(tr("Replace with"))
        for box in (self.wanted, self.replacement):
            box.setMaxLength(MAX_CHARACTERS)
        self.match_case, self.whole_words = (
            # Translators: two very short buttons, for matching case and for whole words.
            _toggle(tr("Aa"), tr("Match case")),
            _toggle(trc("whole words only", "Word"), tr("Whole words only")),
        )
        self.tally = QuietLabel()
        self.replace_button = button(tr("Replace"), self.replace_one)
        self.replace_all_button = button(tr("Replace all"), self.replace_all)
        tip = tr("Preview and replace in speakers, notes, titles and other transcripts too")
        self.everywhere_button = button(tr("Everywhere…"), self.replace_everywhere, tip=tip)
        close = FlatButton("close", command(self, tr("Close find and replace"), self.dismiss))
        steps = FlatButton("up", previous), FlatButton("down", following)
        grid = QGridLayout(self)
        grid.setContentsMargins(MARGIN, 8, MARGIN, 8)
        grid.addWidget(self.wanted, 0, 0)
        grid.addLayout(
            row(self.match_case, self.whole_words, *steps, 4, self.tally, close, spacing=2, grow=self.tally),
            0,
            1,
        )
        grid.addWidget(self.replacement, 1, 0)
        buttons = self.replace_button, self.replace_all_button, self.everywhere_button
        grid.addLayout(replacing := wrapping_row(*buttons, spacing=6), 1, 1)
        grid.setColumnMinimumWidth(1, min(replacing.sizeHint().width(), _WIDEST_BUTTONS))
        replacing.addStretch(1)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
        self.setTabOrder(self.wanted, self.replacement)
        self.hide()

        self._recount = QTimer(self, singleShot=True, interval=250)
        self._recount.timeout.connect(self._show_tally)
        self.wanted.textChanged.connect(self._search_changed)
        self.match_case.toggled.connect(self._search_changed)
        self.whole_words.toggled.connect(self._search_changed)
        editor.draft.refreshed.connect(self._text_changed)

    def open(self) -> None:
        selected = self._editor.textCursor().selectedText()
        # Hidden behind the cues, the text has a whole cue selected.
        if self._editor.isVisible() and selected.strip() and "\u2029" not in selected:
            self.wanted.setText(selected)
        self.show()
        self._search_changed()
        self.wanted.setFocus()
        self.wanted.selectAll()

    def dismiss(self) -> None:
        if not self.isHidden():
            self._editor.setFocus()
            self.hide()
            self._tints.set_pattern(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.focusWidget() is self.replacement:
            self.replace_one()
        else:
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)

    def step(self, direction: int) -> None:
        """Select the next match (1), the previous (-1), or the one at the caret (0), wrapping round."""
        if matches := self._matches():
            cursor = self._editor.textCursor()
            number = self._rank(cursor.selectionEnd() if direction > 0 else cursor.selectionStart())
            pieces = matches.pieces((number - (direction < 0)) % len(matches))
            self._editor.select(*pieces[0])
            if len(pieces) > 1:
                cursor = self._editor.textCursor()
                cursor.setPosition(self._editor.cursor_at(*pieces[-1]).position(), KEEP_ANCHOR)
                self._editor.setTextCursor(cursor)
        self._show_tally()

    def replace_one(self) -> None:
        if self._editor.isReadOnly():
            return
        if (number := self._selected_match()) is not None:
            edit, matches = self._edit(), self._matches()
            (end, text), (head, *others) = edit(matches.found[number]), matches.pieces(number)
            # Typing over it would join its segments, or leave the apostrophe of a possessive.
            if others or end != matches.found[number].end():
                self._editor.draft.apply(matches.replace([number], edit))
                self._editor.select(head.number, (head.last if others else head.first) + len(text))
            else:
                self._editor.insert_as_one_step(text)
        self.step(1)

    def replace_all(self) -> None:
        if not self._editor.isReadOnly():
            self._replace(self._matches(), self._pattern(), self._edit(), self.replacement.text())

    def replace_everywhere(self) -> None:
        self.everywhere_wanted.emit(self.wanted.text(), self.replacement.text(), self.match_case.isChecked())

    def _replace(self, matches: Matches, pattern: regex.Pattern[str], edit: Edit, text: str) -> None:
        draft = self._editor.draft.current
        segments = list(draft.segments)

        def work() -> Change:
            return matches.replace(range(len(matches)), edit)

        def arrived(change: Change) -> None:
            if self._editor.draft.current is not draft:
                self._editor.refused.emit(
                    tr("Nothing was replaced, because the transcript was closed first.")
                )
                self._show_tally()
            elif draft.segments != segments:  # typed in meanwhile
                self._replace(Matches(RunningText(draft.segments), pattern), pattern, edit, text)
            else:
                self._finish_replacing(text, change, len(matches))

        if len(matches) <= QUICK_MATCHES:
            arrived(work())
        else:
            self._background.run(work, arrived)
            self._show_tally()

    def _finish_replacing(self, text: str, change: Change, count: int) -> None:
        self._editor.draft.apply(change)
        (cursor := self._editor.textCursor()).clearSelection()
        self._editor.setTextCursor(cursor)
        self._show_tally()
        if count:
            self.replaced.emit(text, count)

    def _edit(self) -> Edit:
        return partial(fitted, old=self.wanted.text(), new=controls_as_spaces(self.replacement.text()))

    def _pattern(self) -> regex.Pattern[str]:
        case, whole = self.match_case.isChecked(), self.whole_words.isChecked()
        return search_pattern(self.wanted.text(), match_case=case, whole_words=whole)

    def _matches(self) -> Matches:
        if self._found is None:
            self._text = self._text or RunningText(self._editor.draft.segments)
            self._found = Matches(self._text, self._pattern())
        return self._found

    def _rank(self, position: int) -> int:
        """How many matches start before a position in the document."""
        return self._matches().count_before(*self._editor.place_of(position))

    def _selected_match(self) -> int | None:
        matches = self._matches()
        if (number := self._rank(self._editor.textCursor().selectionStart())) == len(matches):
            return None
        pieces = matches.pieces(number)
        span = (pieces[0].number, pieces[0].first), (pieces[-1].number, pieces[-1].last)
        return number if span == self._editor.selection() else None

    def _search_changed(self) -> None:
        self._found = None
        if not self.isHidden():
            self._tints.set_pattern(self._pattern())
            self.step(0)

    def _text_changed(self) -> None:
        self._text = self._found = None
        if not self.isHidden():
            self._recount.start()

    def _show_tally(self) -> None:
        total, current = len(self._matches()), self._selected_match()
        if busy := self._background.busy:
            self.tally.setText(tr("Replacing…"))
        elif current is not None:
            # Translators: which match is selected.
            self.tally.setText(tr("{number} of {total}", number=current + 1, total=total))
        elif total:
            # Translators: matches in the text.
            self.tally.setText(trn("{count} found", "{count} found", total))
        else:
            self.tally.setText(tr("Not in the text") if self.wanted.text() else "")
        self.unmatched.emit("" if total else self.wanted.text(), self._pattern())
        for widget in (self.replace_button, self.replace_all_button):
            widget.setEnabled(total > 0 and not busy and not self._editor.isReadOnly())


def _toggle(text: str, name: str) -> FlatButton:
    toggle = FlatButton(text=text, tip=name)
    toggle.setCheckable(True)
    toggle.setAccessibleName(name)
    return toggle
