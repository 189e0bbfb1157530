"""The places that a replacement would change, each with a box to tick."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeView

from stillvoice.editing.mentions import DETAIL, NOTE, RECORDING, SPEAKER, TITLE, Mention
from stillvoice.text.timecodes import short_timecode
from stillvoice_app.base.locale import shown, tr, trc
from stillvoice_app.gui.widgets.basics import plain_tip

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_HEADINGS = (tr("Where"), trc("noun", "Change"), tr("Transcript"))
#: A place in the text shows its time instead.
_KINDS = {
    TITLE: tr("Title"),
    SPEAKER: tr("Speaker"),
    NOTE: tr("Note"),
    # Translators: a part of a transcript that no page shows, but some export holds.
    DETAIL: tr("Detail"),
    RECORDING: trc("noun", "Recording"),
}
_ROOT = QModelIndex()
#: So that the change itself shows in a narrow window.
_LEAD_CHARACTERS = 16


class MentionRows(QAbstractTableModel):
    def __init__(self, parent: QTreeView) -> None:
        super().__init__(parent)
        self.mentions: Sequence[Mention] = ()
        #: Those that were unticked, also in earlier previews.
        self.spared: set[Mention] = set()

    def show(self, mentions: Sequence[Mention]) -> None:
        self.beginResetModel()
        self.mentions = mentions
        self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.mentions)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        return _HEADINGS[section] if role == _Role.DisplayRole else None

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable | Qt.ItemFlag.ItemNeverHasChildren

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        mention = self.mentions[index.row()]
        if role == _Role.CheckStateRole and index.column() == 0:
            return Qt.CheckState.Unchecked if mention in self.spared else Qt.CheckState.Checked
        change = shown(mention.change)
        if role == _Role.ToolTipRole:
            return plain_tip(f"{mention.title}\n{mention.before}{change}{mention.after}")
        if role != _Role.DisplayRole:
            return None
        where = _KINDS.get(mention.kind) or short_timecode(mention.start or 0)
        before = mention.before
        if len(before) > _LEAD_CHARACTERS:
            before = "…" + before[-_LEAD_CHARACTERS:].split(" ", 1)[-1]
        return (where, before + change + mention.after, mention.title)[index.column()]

    def setData(self, index: _Index, value: object, role: int = _Role.EditRole) -> bool:
        self.toggle(index.row())
        return True

    def toggle(self, row: int) -> None:
        self.spared ^= {self.mentions[row]}
        self.dataChanged.emit(self.index(row, 0), self.index(row, 0))


class MentionTable(QTreeView):
    def __init__(self) -> None:
        super().__init__(rootIsDecorated=False, uniformRowHeights=True, allColumnsShowFocus=True)
        self.setAccessibleName(tr("Places to replace"))
        self.setObjectName("ticks")
        self.rows = MentionRows(self)
        self.setModel(self.rows)
        header, letter = self.header(), self.fontMetrics().averageCharWidth()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        kinds = max(map(self.fontMetrics().horizontalAdvance, _KINDS.values())) + 44
        for section, width in (0, kinds), (2, 18 * letter):
            header.resizeSection(section, max(width, header.sectionSizeHint(section) + 12))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space works in every column."""
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self.rows.toggle(self.currentIndex().row())
        else:
            super().keyPressEvent(event)
