"""The preview of a replacement in text, speakers, notes and titles."""

import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from stillvoice import StillvoiceError
from stillvoice.editing.substitution import MAX_CHARACTERS, Substitution
from stillvoice.library import Library
from stillvoice.library.near_spellings import Spelling
from stillvoice.library.replacing import Replacing
from stillvoice_app.base.background import Background
from stillvoice_app.base.locale import present, shown, tr
from stillvoice_app.base.wording import extent, name_is_taken
from stillvoice_app.gui.controllers.mention_table import MentionTable
from stillvoice_app.gui.widgets.basics import button, choice, field, label, row, set_kind
from stillvoice_app.gui.widgets.dialogs import Dialog
from stillvoice_app.gui.widgets.tick_list import TickList
from stillvoice_app.gui.wording import joined

_TYPING_PAUSE_MS = 300
#: Stands in until a replacement is typed, so that the places show already.
_UNNAMED = "…"


class ReplaceDialog(Dialog):
    #: With a `Replacing`, and the mentions that it is to spare.
    confirmed = Signal(object, object)

    def __init__(
        self,
        library: Path,
        scopes: Mapping[str, Sequence[int]],
        remains: Callable[[Substitution], list[str]],
        parent: QWidget,
    ) -> None:
        """`scopes` are ids of transcripts, by their description. `remains` adds to the library's list."""
        super().__init__(tr("Replace everywhere"), parent)
        self._library, self._scopes, self._more_remains = library, scopes, remains
        self._background, self._cancel = Background(self), threading.Event()
        self._replacing: Replacing | None = None
        self._offered: list[Spelling] = []
        self.wanted, self.replacement = field(tr("Find"), tr("The name")), field(tr("Replace with"))
        self.scope = choice(tr("Where to replace"), ((name, name) for name in scopes))
        self.scope.setMinimumWidth(120)
        self.match_case, self.table = QCheckBox(tr("Match &case")), MentionTable()
        self.near = TickList(tr("Near spellings to replace too"))
        self.remains = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.remains.setAccessibleName(tr("Where the name remains"))
        self.remains.setPlaceholderText(tr("Whole words are replaced in text, speakers, notes and titles."))
        line = self.fontMetrics().lineSpacing()
        self.near.setFixedHeight(2 * line + 26)
        self.remains.setFixedHeight(3 * line + 20)
        self.status = label(kind="muted", wrap=True, shrinks=True)
        self.status.setFixedHeight(2 * line + 2)
        self.replace_button = button(tr("Replace"), self.accept, "primary")
        self.replace_button.setDefault(True)
        (near := label(tr("&Also replace"), "muted")).setBuddy(self.near)
        self.lay_out(
            row(self.wanted, self.replacement),
            row(self.scope, self.match_case, grow=self.scope, spacing=14),
            self.table,
            row(near, self.near, grow=self.near),
            self.remains,
            row(self.status, button(tr("Cancel"), self.reject), self.replace_button, grow=self.status),
        )
        self.fit(780, 560)

        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._look)
        self.wanted.textChanged.connect(lambda: self._offer([], []))
        for box in (self.wanted, self.replacement):
            box.setMaxLength(MAX_CHARACTERS)
            box.textChanged.connect(self._outdate)
        for signal in (self.scope.currentIndexChanged, self.match_case.toggled, self.near.itemChanged):
            signal.connect(self._outdate)
        self.table.rows.dataChanged.connect(self._count)
        self.finished.connect(lambda: self._cancel.set())
        self.accepted.connect(lambda: self.confirmed.emit(self._replacing, self.table.rows.spared))
        self._outdate()

    def start_from(self, old: str, new: str, match_case: bool) -> None:
        self.wanted.setText(old)
        self.replacement.setText(new)
        self.match_case.setChecked(match_case)
        (self.replacement if old else self.wanted).setFocus(Qt.FocusReason.TabFocusReason)

    def _outdate(self) -> None:
        """Nothing is replaced that has not been shown."""
        self._cancel.set()
        self._background.abandon()
        self._replacing = None
        self.replace_button.setEnabled(False)
        if self.wanted.text().strip():
            self._say(tr("Looking…"))
            self._pause.start()
        else:
            self._pause.stop()
            self._empty("")

    def _look(self) -> None:
        old, new = self.wanted.text(), self.replacement.text().strip() or _UNNAMED
        also, match_case = [spelling.text for spelling in self._accepted()], self.match_case.isChecked()
        path, ids = self._library, self._scopes[self.scope.currentData()]
        self._cancel = cancel = threading.Event()

        def look() -> Replacing:
            with Library(path) as library:
                return Replacing(library, Substitution(old, new, also, match_case=match_case), ids, cancel)

        self._background.run(look, self._show, self._empty)

    def _show(self, replacing: Replacing) -> None:
        self._replacing, preview = replacing, replacing.preview
        preview.remains[1:1] = self._more_remains(replacing.names)
        self.table.rows.show(preview.mentions)
        self._offer(self._accepted(), preview.near_spellings)
        places = "; ".join(map(shown, preview.remains))
        self.remains.setPlainText(tr("The name will remain in these places: {places}.", places=places))
        self._count()

    def _empty(self, why: str | StillvoiceError) -> None:
        self.table.rows.show(())
        self.remains.clear()
        self._say(shown(why), "danger")

    def _accepted(self) -> list[Spelling]:
        return [self._offered[row] for row in self.near.ticked()]

    def _offer(self, accepted: list[Spelling], others: list[Spelling]) -> None:
        """Those that were there before keep their places."""
        places = {spelling.text: place for place, spelling in enumerate(self._offered)}
        self._offered = sorted([*accepted, *others], key=lambda each: places.get(each.text, len(places)))
        number = present().number
        self.near.show_items(
            (f"{each.text} ({number(each.count)})", each in accepted) for each in self._offered
        )

    def _count(self) -> None:
        if not self._replacing:
            return
        preview, is_named = self._replacing.preview, bool(self.replacement.text().strip())
        chosen = [mention for mention in preview.mentions if mention not in self.table.rows.spared]
        text = shown(extent(chosen)) if preview.mentions else tr("Not found.")
        if preview.taken and chosen and is_named:
            text = joined(text, name_is_taken(self._replacing.names.new, preview.taken))
        self._say(text)
        self.replace_button.setEnabled(bool(chosen) and is_named)

    def _say(self, text: str, kind: str = "muted") -> None:
        self.status.setText(text)
        set_kind(self.status, kind)
