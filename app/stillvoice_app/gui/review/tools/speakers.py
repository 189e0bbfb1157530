"""Saying who speaks."""

from functools import partial

from PySide6.QtCore import QObject, QPoint
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from stillvoice.editing import speakers
from stillvoice_app.gui.review.text_view.editor import Editor
from stillvoice_app.gui.widgets.actions import command, item, pop_up
from stillvoice_app.gui.widgets.painted import menu_text

NUMBERED = 9


class Speakers(QObject):
    def __init__(self, pane: QWidget, editor: Editor) -> None:
        super().__init__(pane)
        self._pane, self._editor = pane, editor
        #: Numbered as they turn up, so that a key keeps its meaning when an earlier line is named.
        self._known: list[str] = []
        command(pane, "Speaker", self._pop_up_at_caret, "Ctrl+T")
        command(pane, "No speaker", lambda: self.assign(None), "Ctrl+0")
        for number in range(1, NUMBERED + 1):
            command(pane, f"Speaker {number}", partial(self._assign_numbered, number), f"Ctrl+{number}")
        editor.draft.replaced.connect(self._forget)

    def names(self) -> list[str]:
        self._known = list(dict.fromkeys([*self._known, *speakers.speakers(self._editor.draft.segments)]))
        return self._known

    def assign(self, name: str | None) -> None:
        editor = self._editor
        if not editor.isReadOnly():
            self.names()
            editor.draft.apply(speakers.set_speaker(editor.draft.segments, editor.selected_segments(), name))

    def rename(self, old: str | None, new: str) -> None:
        renamed = (" ".join(new.split()) if name == old else name for name in self.names())
        self._known = list(filter(None, renamed))
        self._editor.draft.apply(speakers.rename_speaker(self._editor.draft.segments, old, new))

    def pop_up_for(self, index: int, where: QPoint) -> None:
        if not self._editor.isReadOnly():
            if index not in self._editor.selected_segments():
                self._editor.select(index, 0)
            pop_up(self._pane, self.fill_menu, where)

    def fill_menu(self, menu: QMenu) -> None:
        current = self._editor.draft.segments[self._editor.selected_segments().start].speaker
        names = self.names()
        for number, name in enumerate(names, 1):
            key = f"\tCtrl+{number}" if number <= NUMBERED else ""
            item(menu, menu_text(name) + key, partial(self.assign, name), checked=name == current)
        item(menu, "&New speaker…", self._add)
        if current:
            item(menu, "No speaker\tCtrl+0", lambda: self.assign(None))
            menu.addSeparator()
            item(menu, f"&Rename {menu_text(current)} everywhere…", partial(self._rename, current))
        elif names:
            menu.addSeparator()
            item(menu, "Name &all unnamed segments…", partial(self._rename, None))

    def _forget(self) -> None:
        self._known = []

    def _pop_up_at_caret(self) -> None:
        where = self._editor.viewport().mapToGlobal(self._editor.cursorRect().bottomLeft())
        self.pop_up_for(self._editor.selected_segments().start, where)

    def _assign_numbered(self, number: int) -> None:
        names = self.names()
        self.assign(names[number - 1] if number <= len(names) else f"Speaker {len(names) + 1}")

    def _add(self) -> None:
        if name := self._ask("New speaker", ""):
            self.assign(name)

    def _rename(self, old: str | None) -> None:
        if name := self._ask("Rename speaker" if old else "Name all unnamed segments", old or ""):
            self.rename(old, name)

    def _ask(self, title: str, text: str) -> str:
        draft = self._editor.draft.current
        name, accepted = QInputDialog.getText(self._pane.window(), title, "&Name:", text=text)
        # A job that ends meanwhile can put another transcript on show.
        return name.strip() if accepted and draft is self._editor.draft.current else ""
