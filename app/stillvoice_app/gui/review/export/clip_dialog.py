"""Choosing the words that a clip bleeps or silences."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from stillvoice import Highlight, Segment
from stillvoice.editing.finding import Piece
from stillvoice.editing.highlights import locate
from stillvoice.editing.spoken_times import times_of
from stillvoice_app.base.locale import shown, tr
from stillvoice_app.gui.widgets.basics import choice, label
from stillvoice_app.gui.widgets.dialogs import Dialog
from stillvoice_app.gui.widgets.tick_list import TickList
from stillvoice_models.base.phrases import sentences


class ClipDialog(Dialog):
    #: The keyword of `save_clip` that says how, and the times to cover.
    chosen = Signal(str, object)

    def __init__(
        self, segments: Sequence[Segment], highlight: Highlight, names: Sequence[Piece], parent: QWidget
    ) -> None:
        """`names` are the pseudonyms, under which the recording has the real name."""
        super().__init__(tr("Cover words in the clip"), parent)
        self._segments, words = list(segments), locate(segments, highlight)
        self._pieces = [Piece(word.number, word.first, word.last) for word in words]
        # These can be heard at the clip's edges, but have no box.
        self._beside = [name for name in names if not any(_overlap(name, own) for own in self._pieces)]
        self.words = TickList(tr("Words to cover"))
        self.words.show_items(
            (word.text, any(_overlap(name, piece) for name in names))
            for word, piece in zip(words, self._pieces, strict=True)
        )
        self.how = choice(
            tr("How to cover them"), [("bleep", tr("Bleep them")), ("silence", tr("Silence them"))]
        )
        advice = tr("Tick the words that must not be heard. Word times can be wrong, so listen to the clip.")
        if names:
            ticked = tr("The names that you replaced are ticked, since the recording still has them.")
            advice = shown(sentences(advice, ticked))
        self.lay_out(
            label(advice, "muted", wrap=True), self.words, self.buttons(tr("Save…"), self.how), spacing=12
        )
        self.fit(520, 320)
        self.accepted.connect(self._choose)

    def _choose(self) -> None:
        pieces = [*self._beside, *(self._pieces[row] for row in self.words.ticked())]
        self.chosen.emit(self.how.currentData(), [times_of(self._segments, piece) for piece in pieces])


def _overlap(one: Piece, other: Piece) -> bool:
    return one.number == other.number and one.first < other.last and other.first < one.last
