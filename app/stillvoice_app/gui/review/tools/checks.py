"""Stepping through the places that the model was unsure of."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QMenu, QWidget

from stillvoice.doubts import Place
from stillvoice.editing.checklist import Checklist, Spot
from stillvoice.editing.operations import confirm, segment_at
from stillvoice.editing.text import line_of
from stillvoice.text.timecodes import short_timecode
from stillvoice_app.base.background import Background
from stillvoice_app.base.locale import shown, tr, trn
from stillvoice_app.gui.review.documents.current import CurrentTranscript
from stillvoice_app.gui.review.text_view.editor import Editor
from stillvoice_app.gui.review.text_view.tints import Tints
from stillvoice_app.gui.widgets.actions import command, item
from stillvoice_app.gui.widgets.basics import row
from stillvoice_app.gui.widgets.painted import FlatButton, QuietLabel, menu_text

LISTED = 15


class Checks(QWidget):
    #: The stretch of time that the user has stepped to.
    reached = Signal(float, float)

    def __init__(self, editor: Editor, tints: Tints, current: CurrentTranscript) -> None:
        super().__init__()
        self._editor, self._tints, self._transcript = editor, tints, current
        self._background = Background(self)
        self._checklist = Checklist(())
        self._spots: list[Spot] | None = []
        self._current: Spot | None = None
        self._steps = (
            command(self, tr("Previous place to check"), lambda: self.step(-1), "Shift+F8"),
            command(self, tr("Next place to check"), lambda: self.step(1), "F8"),
            command(self, tr("Mark as correct and go on"), self.confirm, "F7"),
        )
        self.reason = QuietLabel(Qt.AlignmentFlag.AlignRight)
        self.summary = FlatButton(
            tip=tr("Words that the model was unsure of, most doubtful first"), fill=self._fill_menu
        )
        buttons = map(FlatButton, ("up", "down", "tick"), self._steps)
        self.setLayout(row(self.reason, 6, self.summary, *buttons, spacing=2, grow=self.reason))
        self._recount = QTimer(self, singleShot=True, interval=400)
        self._recount.timeout.connect(self._show_count)
        editor.draft.edited.connect(self._text_changed)
        editor.cursorPositionChanged.connect(self.reason.clear)
        editor.draft.replaced.connect(self._clear)
        editor.draft.completed.connect(self._survey)
        current.places_changed.connect(self._survey)

    @property
    def spots(self) -> list[Spot]:
        if self._spots is None:
            self._spots = list(self._checklist.spots(self._editor.draft.segments))
        return self._spots

    def step(self, direction: int) -> None:
        """Go to the next open place after the caret (1) or before it (-1), wrapping round."""
        if not (spots := self.spots):
            return
        if (here := self._spot_at_caret()) in spots:
            self._visit(spots[(spots.index(here) + direction) % len(spots)])
            return
        caret = self._editor.caret()
        passed = sum((spot.segment, spot.first) < caret for spot in spots)
        self._visit(spots[(passed - (direction < 0)) % len(spots)])

    def go_to_gap(self, start: float, end: float) -> None:
        """Visit a stretch that has no text, whatever other places lie before it."""
        gaps = (spot for spot in self.spots if not spot.place.text and spot.place.start == start)
        if spot := next(gaps, None):
            self._visit(spot)
            return
        if segments := self._editor.draft.segments:
            index = segment_at(segments, start)
            self._editor.select(index, len(line_of(segments[index])) if segments[index].end <= start else 0)
        self.reached.emit(start, end)

    def confirm(self) -> None:
        caret, offset = self._editor.caret()
        around = (s for s in self.spots if s.segment == caret and s.first <= offset <= s.last)
        if spot := self._spot_at_caret() or next(around, None):
            if spot.first == spot.last:
                self._checklist.dismiss(spot.place)
                self._transcript.dismiss_place(spot.place)
            else:
                self._editor.draft.apply(confirm(self._editor.draft.segments, *spot[:3]))
            self._spots = None
            self._show_count()
        self.step(1)

    def _clear(self) -> None:
        self._background.abandon()
        self._use(Checklist(()))
        self.hide()

    def _survey(self) -> None:
        if document := self._transcript.document:
            self._background.run(document.places_to_check, self._surveyed)

    def _surveyed(self, places: list[Place]) -> None:
        self._use(Checklist(places))
        self.setVisible(bool(self._editor.draft.segments))

    def _use(self, checklist: Checklist) -> None:
        self._checklist, self._spots, self._current = checklist, None, None
        self._tints.set_checklist(checklist)
        self._show_count()

    def _spot_at_caret(self) -> Spot | None:
        return self._current if self._current and self._editor.caret() == self._current[:2] else None

    def _visit(self, spot: Spot) -> None:
        self._current = spot
        self._editor.select(*spot[:3])
        self._editor.setFocus()
        self.reason.setText(shown(spot.place.reason))
        self.reached.emit(spot.place.start, spot.place.end)

    def _text_changed(self) -> None:
        self._spots = self._current = None
        self._recount.start()

    def _show_count(self) -> None:
        count = len(self.spots)
        self.summary.setText(
            # Translators: places in the text.
            trn("{count} to check", "{count} to check", count) if count else tr("Nothing to check")
        )
        self.summary.setEnabled(count > 0)
        for action in self._steps:
            action.setEnabled(count > 0)

    def _fill_menu(self, menu: QMenu) -> None:
        menu.addAction(tr("Most doubtful first")).setEnabled(False)
        for spot in sorted(self.spots, key=lambda spot: -spot.place.score)[:LISTED]:
            words = line_of(self._editor.draft.segments[spot.segment])[spot.first : spot.last]
            text = f"{menu_text(words or shown(spot.place.reason))}\t{short_timecode(spot.place.start)}"
            item(menu, text, partial(self._visit, spot))
