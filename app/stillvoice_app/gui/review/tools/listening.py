"""Keeping the text and the sound together."""

import time
from contextlib import suppress

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from stillvoice import StillvoiceError
from stillvoice.editing.highlights import of_selection
from stillvoice.editing.operations import segment_at
from stillvoice.editing.text import span_at, word_spans
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.playback.transport import Transport
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.review.text_view.editor import Editor
from stillvoice_app.gui.review.text_view.gutter import Gutter
from stillvoice_app.gui.review.text_view.tints import Tints
from stillvoice_app.gui.widgets.actions import command

#: Word times are a little loose, and a word is hard to make out without what surrounds it.
LEAD_IN, LEAD_OUT = 0.15, 0.8
#: A breath before a loop begins again.
LOOP_LEAD_OUT = 0.4
#: The page stays still for this long after typing or scrolling.
HOLD_SECONDS = 4.0


class Listening(QObject):
    def __init__(
        self, pane: QWidget, editor: Editor, gutter: Gutter, tints: Tints, transport: Transport,
        preferences: Preferences,
    ) -> None:  # fmt: skip
        super().__init__(pane)
        self._editor, self._gutter, self._tints, self._preferences = editor, gutter, tints, preferences
        self._player, self._aids = transport.player, transport.aids
        self._hold_until = 0.0
        self._following = True
        self.play_here = command(
            pane, tr("Play from here"), self._play_from_caret, "Ctrl+Return", "Ctrl+Enter"
        )
        self._player.moved.connect(self._mark)
        self._player.state_changed.connect(self._rejoin)
        transport.sought.connect(self.reveal)
        transport.loop_requested.connect(self._loop)
        editor.draft.typed.connect(self._aids.note_typing)
        editor.draft.replaced.connect(lambda: self._aids.repeat(None))
        editor.draft.refreshed.connect(self._mark)
        editor.draft.edited.connect(self._hold)
        editor.verticalScrollBar().actionTriggered.connect(self._hold)
        editor.word_clicked.connect(self._word_clicked)
        gutter.time_clicked.connect(self._play_segment)

    def hear(self, start: float, end: float) -> None:
        """Jump there if playing; otherwise play just that much, if the user likes it so."""
        if self._player.playing and not self._player.sampling:
            self._player.seek(start - LEAD_IN)
        elif self._preferences.now.play_on_click:
            self._player.play(max(0.0, start - LEAD_IN), end + LEAD_OUT, rest=start)
        else:
            self._player.seek(start)

    def go_to(self, seconds: float) -> None:
        self._player.seek(seconds)
        if word := self._word_at(seconds):
            self._editor.select(*word)

    def reveal(self) -> None:
        if word := self._word_at(self._player.position):
            self._editor.scroll_to(*word[:2])

    def _word_at(self, seconds: float) -> tuple[int, int, int] | None:
        if not (segments := self._editor.draft.segments):
            return None
        index = segment_at(segments, seconds + 0.001)
        spans = word_spans(segments[index])
        begun = [span for span in spans if span.word.start <= seconds + 0.001] or spans[:1]
        return (index, begun[-1].first, begun[-1].last) if begun else (index, 0, 0)

    def _mark(self) -> None:
        player, editor = self._player, self._editor
        word = self._word_at(player.position) if player.playing or player.position else None
        if word:
            segment = editor.draft.segments[word[0]]
            if not segment.start - 0.001 <= player.position <= segment.end + 0.5:
                word = None
        previous = self._tints.spoken
        self._tints.set_spoken(word)
        self._gutter.set_playing(word[0] if word else None)
        if word and word != previous and player.playing and not player.sampling:
            self._follow(*word[:2])

    def _follow(self, index: int, offset: int) -> None:
        """Turn the page with the sound, unless the user has scrolled away to read elsewhere."""
        if self._editor.is_in_view(index, offset):
            self._following = True
        elif time.monotonic() < self._hold_until:
            self._following = False
        elif self._following:
            self._editor.scroll_to(index, offset)

    def _hold(self) -> None:
        self._hold_until = time.monotonic() + HOLD_SECONDS

    def _rejoin(self) -> None:
        if not self._aids.automatic:
            self._following, self._hold_until = True, 0.0

    def _loop(self) -> None:
        """The selected words; or else the segment that is being heard, or the one at the caret."""
        editor, player = self._editor, self._player
        if not (segments := editor.draft.segments):
            return
        is_heard = player.playing and not player.sampling
        segment = segments[segment_at(segments, player.position) if is_heard else editor.caret()[0]]
        start, end = segment.start, segment.end
        with suppress(StillvoiceError):  # too long a selection
            if editor.textCursor().hasSelection() and (words := of_selection(segments, *editor.selection())):
                start, end = words.start, words.end
        self._aids.repeat((max(0.0, start - LEAD_IN), max(start, end) + LOOP_LEAD_OUT))

    def _word_clicked(self, index: int, offset: int) -> None:
        if span := span_at(self._editor.draft.segments[index], offset):
            self.hear(span.word.start, span.word.end)

    def _play_segment(self, index: int) -> None:
        self._editor.select(index, 0)
        self._player.play(self._editor.draft.segments[index].start)

    def _play_from_caret(self) -> None:
        if segments := self._editor.draft.segments:
            index, offset = self._editor.caret()
            span = span_at(segments[index], offset)
            self._player.play(max(0.0, span.word.start - LEAD_IN) if span else segments[index].start)
