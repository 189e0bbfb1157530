"""Find and replace within the open transcript."""

from bisect import bisect_left
from functools import partial

import regex
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from stillvoice.editing.draft import Change
from stillvoice.editing.operations import replace_matches, search_pattern
from stillvoice.editing.text import line_of
from stillvoice.text.spacing import controls_as_spaces
from stillvoice_app.base.background import Background
from stillvoice_app.gui.review.text_view.editor import Editor
from stillvoice_app.gui.review.text_view.tints import Tints
from stillvoice_app.gui.widgets.actions import command
from stillvoice_app.gui.widgets.basics import button, field, label, row
from stillvoice_app.gui.widgets.painted import MARGIN, FlatButton

MAX_CHARACTERS = 500
#: With more matches, their new times are worked out on a thread.
QUICK_MATCHES = 100


class FindBar(QWidget):
    #: The replacement, and how many times it was made.
    replaced = Signal(str, int)

    def __init__(self, pane: QWidget, editor: Editor, tints: Tints) -> None:
        super().__init__()
        self._editor, self._tints = editor, tints
        self._background = Background(self)
        #: The indices of the segments that hold a match, each once for every match in it.
        self._owners: list[int] | None = None
        self.open_action = command(pane, "Find and replace", self.open, "Ctrl+F", "Ctrl+H")
        previous = command(pane, "Previous match", lambda: self.step(-1), "Shift+F3")
        following = command(pane, "Next match", lambda: self.step(1), "F3")
        self.wanted, self.replacement = field("Find"), field("Replace with")
        for box in (self.wanted, self.replacement):
            box.setMaxLength(MAX_CHARACTERS)
        self.match_case, self.whole_words = _toggle("Aa", "Match case"), _toggle("Word", "Whole words only")
        self.tally = label(kind="muted")
        self.replace_button = button("Replace", self.replace_one)
        self.replace_all_button = button("Replace all", self.replace_all)
        close = FlatButton("close", command(self, "Close find and replace", self.dismiss))
        steps = FlatButton("up", previous), FlatButton("down", following)
        grid = QGridLayout(self)
        grid.setContentsMargins(MARGIN, 8, MARGIN, 8)
        grid.addWidget(self.wanted, 0, 0)
        grid.addLayout(
            row(self.match_case, self.whole_words, *steps, 4, self.tally, None, close, spacing=2), 0, 1
        )
        grid.addWidget(self.replacement, 1, 0)
        grid.addLayout(row(self.replace_button, self.replace_all_button, None, spacing=6), 1, 1)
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
        if owners := self._matches():
            cursor = self._editor.textCursor()
            number = self._rank(cursor.selectionEnd() if direction > 0 else cursor.selectionStart())
            number = (number - (direction < 0)) % len(owners)
            index = owners[number]
            self._editor.select(index, *self._spans(index)[number - bisect_left(owners, index)])
        self._show_tally()

    def replace_one(self) -> None:
        if self._editor.isReadOnly():
            return
        if self._selected_match() is not None:
            self._editor.insert_as_one_step(controls_as_spaces(self.replacement.text()))
        self.step(1)

    def replace_all(self) -> None:
        if (pattern := self._pattern()) and not self._editor.isReadOnly():
            text, segments, owners = self.replacement.text(), self._editor.draft.segments, self._matches()
            if len(owners) <= QUICK_MATCHES:
                self._finish_replacing(text, *replace_matches(segments, dict.fromkeys(owners), pattern, text))
            else:
                self._start_replacing(pattern, text)

    def _start_replacing(self, pattern: regex.Pattern[str], text: str) -> None:
        draft = self._editor.draft.current
        segments = list(draft.segments)

        def arrived(result: tuple[Change, int]) -> None:
            if self._editor.draft.current is not draft:
                self._editor.refused.emit("Nothing was replaced, because the transcript was closed first.")
                self._show_tally()
            elif draft.segments != segments:  # typed in meanwhile
                self._start_replacing(pattern, text)
            else:
                self._finish_replacing(text, *result)

        self._background.run(partial(replace_matches, segments, range(len(segments)), pattern, text), arrived)
        self._show_tally()

    def _finish_replacing(self, text: str, change: Change, count: int) -> None:
        self._editor.draft.apply(change)
        self._show_tally()
        if count:
            self.replaced.emit(text, count)

    def _pattern(self) -> regex.Pattern[str] | None:
        case, whole = self.match_case.isChecked(), self.whole_words.isChecked()
        text = self.wanted.text()
        return search_pattern(text, match_case=case, whole_words=whole) if text else None

    def _matches(self) -> list[int]:
        if self._owners is None:
            self._owners = []
            if pattern := self._pattern():
                for index, segment in enumerate(self._editor.draft.segments):
                    self._owners += [index] * len(pattern.findall(line_of(segment)))
        return self._owners

    def _spans(self, index: int) -> list[tuple[int, int]]:
        pattern, line = self._pattern(), line_of(self._editor.draft.segments[index])
        return [match.span() for match in pattern.finditer(line)] if pattern else []

    def _rank(self, position: int) -> int:
        """How many matches start before a position in the document."""
        index, offset = self._editor.place_of(position)
        return bisect_left(self._matches(), index) + sum(first < offset for first, _ in self._spans(index))

    def _selected_match(self) -> int | None:
        if not self._matches():
            return None
        (index, first), (end_index, last) = self._editor.selection()
        is_match = index == end_index and (first, last) in self._spans(index)
        return self._rank(self._editor.textCursor().selectionStart()) if is_match else None

    def _search_changed(self) -> None:
        self._owners = None
        if not self.isHidden():
            self._tints.set_pattern(self._pattern())
            self.step(0)

    def _text_changed(self) -> None:
        self._owners = None
        if not self.isHidden():
            self._recount.start()

    def _show_tally(self) -> None:
        total, current = len(self._matches()), self._selected_match()
        if busy := self._background.busy:
            self.tally.setText("Replacing…")
        elif current is not None:
            self.tally.setText(f"{current + 1:,} of {total:,}")
        else:
            self.tally.setText(f"{total:,} found" if total else "Not found" if self.wanted.text() else "")
        for widget in (self.replace_button, self.replace_all_button):
            widget.setEnabled(total > 0 and not busy and not self._editor.isReadOnly())


def _toggle(text: str, name: str) -> FlatButton:
    toggle = FlatButton(text=text, tip=name)
    toggle.setCheckable(True)
    toggle.setAccessibleName(name)
    return toggle
