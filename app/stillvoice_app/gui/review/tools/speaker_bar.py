"""The speakers under the title, each with a colour and a share of the speaking time."""

from itertools import pairwise

from PySide6.QtCore import QRectF, QSize, QTimer
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMenu, QSizePolicy, QWidget

from stillvoice.editing.speakers import shares
from stillvoice_app.base.locale import tr, trn
from stillvoice_app.gui.review.documents.current import CurrentTranscript
from stillvoice_app.gui.review.text_view.roster import Roster, shown_name
from stillvoice_app.gui.review.tools.speakers import Speakers
from stillvoice_app.gui.widgets.actions import with_keys
from stillvoice_app.gui.widgets.basics import STRETCH, plain_tip, row
from stillvoice_app.gui.widgets.painted import FlatButton, draw_glyph, menu_text, smooth_painter
from stillvoice_app.gui.wording import percent

_NAME_CHARACTERS = 24


class SpeakerBar(QWidget):
    """A chip for each speaker that there is room for, and a menu of the others."""

    def __init__(self, speakers: Speakers, roster: Roster, current: CurrentTranscript) -> None:
        super().__init__()
        self._speakers, self._roster, self._current = speakers, roster, current
        self._chips: dict[str, _Chip] = {}
        self._is_fitting = False
        self.more = FlatButton(tip=tr("The other speakers"), fill=self._fill_more)
        tip = with_keys(tr("Find who says what, by their voices"), "Ctrl+Shift+T")
        self.finding = FlatButton("speaker", text=tr("Find speakers"), tip=tip, shrinks=True)
        self.finding.clicked.connect(speakers.find_action.trigger)
        self._row = row(STRETCH, self.more, self.finding, spacing=4)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        # Shares take a pass over the whole text, which no key should wait for.
        self._recount = QTimer(self, singleShot=True, interval=300)
        self._recount.timeout.connect(self._refresh)
        current.draft.refreshed.connect(lambda: self._recount.isActive() or self._recount.start())
        for signal in (current.described, current.draft.completed):
            signal.connect(self._refresh)

    def sizeHint(self) -> QSize:
        """The same with any speakers or none, so that finding them moves nothing."""
        return QSize(self.fontMetrics().horizontalAdvance(tr("Speakers")) + 32, self.more.sizeHint().height())

    minimumSizeHint = sizeHint

    def _refresh(self) -> None:
        parts = shares(self._current.draft.segments)
        self._show_shares({name: parts[name] for name in self._roster.numbers})

    def _show_shares(self, parts: dict[str, float]) -> None:
        if list(parts) != list(self._chips):
            for chip in self._chips.values():
                self._row.removeWidget(chip)
                chip.hide()
                chip.deleteLater()
            self._chips = {name: _Chip(name, self._speakers, self._roster) for name in parts}
            for place, chip in enumerate(self._chips.values()):
                self._row.insertWidget(1 + place, chip)
            # New widgets would come last of all for the Tab key.
            buttons = [button for chip in self._chips.values() for button in chip.findChildren(FlatButton)]
            for first, second in pairwise([self.more, *buttons]):
                self.setTabOrder(first, second)
        for name, share in parts.items():
            self._chips[name].show_share(share)
        self.finding.setVisible(not parts and self._current.draft.editable)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if not self._is_fitting:  # A chip that is hidden while it is being shown still takes the Tab key.
            self._fit()

    def _fit(self) -> None:
        before, self._is_fitting = self.width(), True
        self.more.setText(_more(len(self._chips)))
        widths = [chip.sizeHint().width() + self._row.spacing() for chip in self._chips.values()]
        room = self.width() - (self.more.sizeHint().width() if sum(widths) > self.width() else 0)
        for chip, width in zip(self._chips.values(), widths, strict=True):
            room -= width
            chip.setVisible(room >= 0)
        others = sum(chip.isHidden() for chip in self._chips.values())
        self.more.setText(_more(others) if others < len(widths) else tr("Speakers"))
        self.more.setVisible(others > 0)
        self._is_fitting = False
        if self.width() != before:  # Showing a chip carries out any layout that was pending.
            self._fit()

    def _fill_more(self, menu: QMenu) -> None:
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        for name, chip in self._chips.items():
            if chip.isHidden():
                self._speakers.fill_speaker_menu(name, menu.addMenu(chip.name.text()), self.more)


def _more(count: int) -> str:
    # Translators: speakers that there is no room for.
    return trn("{count} more", "{count} more", count)


class _Chip(QWidget):
    def __init__(self, name: str, speakers: Speakers, roster: Roster) -> None:
        super().__init__()
        self._speaker = shown_name(name)
        sample = _SampleButton(name, roster)
        sample.clicked.connect(lambda: speakers.play_sample(name))
        self.name = FlatButton(fill=lambda menu: speakers.fill_speaker_menu(name, menu, self.name))
        self.setLayout(row(sample, self.name, spacing=0))

    def show_share(self, share: float) -> None:
        if share >= 0.005:
            part = percent(share)
            tip = tr("{speaker} has {percent} of the speaking time", speaker=self._speaker, percent=part)
        else:
            part = tr("under 1%")
            tip = tr("{speaker} has under 1% of the speaking time", speaker=self._speaker)
        self.name.setText(f"{menu_text(self._speaker, _NAME_CHARACTERS)} · {part}")
        self.name.setToolTip(plain_tip(tip))


class _SampleButton(FlatButton):
    """A disc in the speaker's colour."""

    def __init__(self, name: str, roster: Roster) -> None:
        purpose = tr("Play a sample of {speaker}", speaker=shown_name(name))
        super().__init__("play", tip=plain_tip(purpose))
        self.setAccessibleName(purpose)
        self._name, self._roster = name, roster

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        middle = QRectF(self.rect()).center()
        with smooth_painter(self) as painter:
            painter.setBrush(self._roster.colour(self._name))
            painter.drawEllipse(middle, 10, 10)
            draw_glyph(painter, self.glyph, middle, 15, QApplication.palette().base().color())
