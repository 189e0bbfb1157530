"""The one text that every view of a transcript shows."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from stillvoice import Segment
from stillvoice.editing.draft import Change, Draft

RIGHT_TO_LEFT = frozenset({"ar", "fa", "he", "ps", "sd", "ur", "yi"})


class SharedDraft(QObject):
    """Views and tools edit through it and follow its signals, so they share one undo history."""

    replaced = Signal()
    #: With segments added at the end. This is not an edit, and can't be undone.
    extended = Signal(object)
    #: The whole text is there, and may be edited.
    completed = Signal()
    #: With a `Change` that was not typed, and whether to bring it into view.
    changed = Signal(object, bool)
    #: The user changed the text, in any way.
    edited = Signal()
    #: The segments differ, for any reason, and the views have caught up.
    refreshed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.current = Draft()
        self.right_to_left = self._complete = False

    @property
    def segments(self) -> list[Segment]:
        return self.current.segments

    @property
    def editable(self) -> bool:
        return self._complete and bool(self.segments)

    def replace(self, draft: Draft, language: str | None) -> None:
        self.current, self.right_to_left, self._complete = draft, language in RIGHT_TO_LEFT, False
        self.replaced.emit()
        self.refreshed.emit()

    def extend(self, segments: Sequence[Segment]) -> None:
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
            self.refreshed.emit()

    def apply(self, change: Change) -> None:
        self.current.apply(change)
        self._announce(change, follow=False)

    def undo(self) -> None:
        if self.editable:
            self._announce(self.current.undo(), follow=True)

    def redo(self) -> None:
        if self.editable:
            self._announce(self.current.redo(), follow=True)

    def _announce(self, change: Change, *, follow: bool) -> None:
        if change:
            self.changed.emit(change, follow)
            self.refreshed.emit()
            self.edited.emit()
