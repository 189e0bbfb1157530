"""The one text that every view of a transcript shows."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QObject, Signal

from stillvoice import Highlight, Segment
from stillvoice.editing.draft import Change, Draft
from stillvoice.text.scripts import is_right_to_left
from stillvoice_app.gui.wording import RIGHT_TO_LEFT


class SharedDraft(QObject):
    """Views and tools edit through it and follow its signals, so they share one undo history."""

    replaced = Signal()
    #: With segments added at the end. This is not an edit, and can't be undone.
    extended = Signal(object)
    #: The whole text is there, and may be edited.
    completed = Signal()
    #: With a `Change` that was not typed, and whether to bring it into view.
    changed = Signal(object, bool)
    #: The user changed the text or its highlights, in any way.
    edited = Signal()
    #: The user changed the text with the keys or the clipboard.
    typed = Signal()
    #: The segments or the highlights differ, for any reason, and the views have caught up.
    refreshed = Signal()
    #: What can be undone or redone differs, though the text does not.
    history_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.current = Draft()
        self.right_to_left = self._complete = False
        self._undo_earlier: Callable[[], object] | None = None
        self._redo_later: Callable[[], object] | None = None

    @property
    def segments(self) -> list[Segment]:
        return self.current.segments

    @property
    def highlights(self) -> tuple[Highlight, ...]:
        return self.current.highlights

    @property
    def editable(self) -> bool:
        return self._complete and bool(self.segments)

    @property
    def can_undo(self) -> bool:
        return self.editable and bool(self.current.history.done or self._undo_earlier)

    @property
    def can_redo(self) -> bool:
        return self.editable and bool(self.current.history.undone or self._redo_later)

    def extend_history(self, undo: Callable[[], object] | None, redo: Callable[[], object] | None) -> None:
        """With the steps that lie beyond its two ends, and that span other transcripts too."""
        self._undo_earlier, self._redo_later = undo, redo
        self.history_changed.emit()

    def replace(self, draft: Draft, language: str | None) -> None:
        self.current, self.right_to_left, self._complete = draft, language in RIGHT_TO_LEFT, False
        self.replaced.emit()
        self.refreshed.emit()

    def extend(self, segments: Sequence[Segment]) -> None:
        opening = "" if self.segments else "".join(segment.text for segment in segments[:10])
        if not self.right_to_left and is_right_to_left(opening):  # An imported file may name no language.
            self.right_to_left = True
            self.replaced.emit()
        if segments:
            self.current.segments += segments
            self.extended.emit(segments)
            self.refreshed.emit()

    def complete(self) -> None:
        self._complete = True
        self.completed.emit()

    def retype(self, first: int, count: int, lines: Sequence[str]) -> None:
        if self.current.retype(first, count, lines):
            self.edited.emit()
            self.typed.emit()
            self.refreshed.emit()

    def apply(self, change: Change) -> None:
        self.current.apply(change)
        self._announce(change, follow=False)

    def set_highlights(self, highlights: Iterable[Highlight]) -> None:
        before = self.highlights
        self.current.set_highlights(highlights)
        self._announce([], follow=False, marked=self.highlights != before)

    def undo(self) -> None:
        if self._undo_earlier and self.editable and not self.current.history.done:
            self._undo_earlier()
        else:
            self._travel(self.current.undo)

    def redo(self) -> None:
        if self._redo_later and self.editable and not self.current.history.undone:
            self._redo_later()
        else:
            self._travel(self.current.redo)

    def _travel(self, step: Callable[[], Change]) -> None:
        if self.editable:
            before, change = self.highlights, step()
            self._announce(change, follow=True, marked=self.highlights != before)

    def _announce(self, change: Change, *, follow: bool, marked: bool = False) -> None:
        if change:
            self.changed.emit(change, follow)
        if change or marked:
            self.refreshed.emit()
            self.edited.emit()
