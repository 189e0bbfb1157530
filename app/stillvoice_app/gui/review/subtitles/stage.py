"""The middle of the review pane: the text or the cues, with a video's picture beside them."""

from itertools import pairwise

from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QWidget

from stillvoice_app.base.locale import tr
from stillvoice_app.gui.playback.transport import Transport
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.review.documents.current import CurrentTranscript
from stillvoice_app.gui.review.subtitles.commands import CueCommands
from stillvoice_app.gui.review.subtitles.desk import Desk
from stillvoice_app.gui.review.subtitles.live_sheet import LiveSheet
from stillvoice_app.gui.review.subtitles.picture import PictureView
from stillvoice_app.gui.review.text_view.view import TextView
from stillvoice_app.gui.widgets.actions import command, with_keys
from stillvoice_app.gui.widgets.basics import column, frame, row, splitter
from stillvoice_app.gui.widgets.message_tray import MessageTray
from stillvoice_app.gui.widgets.messages import Messages
from stillvoice_app.gui.widgets.painted import MARGIN, FlatButton, Rule
from stillvoice_app.gui.widgets.wrapping import wrapping_row

#: Of the width, for the text and for the picture.
_SHARES = [5600, 4400]
#: In a lower window, the cues need all the room.
_LOWEST_WITH_WAVEFORM = 450
#: Without a picture, the cue's box is under the list too.
_LOWEST_WITH_WAVEFORM_AND_BOX = 500


class Stage(QWidget):
    def __init__(
        self, current: CurrentTranscript, preferences: Preferences, transport: Transport, text_view: TextView,
        text_commands: QWidget, find: QAction, messages: Messages,
    ) -> None:  # fmt: skip
        super().__init__()
        self._current, self._preferences, self._transport = current, preferences, transport
        self._text_view, self._text_commands = text_view, text_commands
        self.shows_cues = False
        self.live = LiveSheet(current, preferences, self)
        self.desk = Desk(self.live, transport, text_view)
        self.picture = PictureView(transport.player, self.live)
        self.commands = CueCommands(self.desk, find)
        self._switches = (
            FlatButton(text=tr("Text"), tip=with_keys(tr("The running text"), "Ctrl+Tab")),
            FlatButton(text=tr("Subtitles"), tip=with_keys(tr("The cues that will be exported"), "Ctrl+Tab")),
        )
        for shows_cues, switch in enumerate(self._switches):
            switch.setCheckable(True)
            switch.clicked.connect(lambda _=False, wanted=bool(shows_cues): self._switch(wanted))
        command(self, tr("Text or subtitles"), lambda: self._switch(not self.shows_cues), "Ctrl+Tab")
        switches = row(MARGIN - 8, *self._switches, spacing=0)
        commands = row(text_commands, self.commands, spacing=0)
        #: The row above the stage, with the commands of whichever view shows.
        self.toolbar = frame(wrapping_row(switches, commands, spacing=0, grow=commands))
        views = frame(column(text_view, self.desk, spacing=0, grow=self.desk))
        self.tray = MessageTray(messages, views)
        self.tray.left.connect(text_view.setFocus)
        self._main = column(self.tray, spacing=0, grow=self.tray)
        self._side = column(self.picture, spacing=0, grow=self.picture)
        self._side_frame = frame(self._side)
        self._splitter = splitter(frame(self._main), self._side_frame, handle=5)
        self._splitter.setCollapsible(0, False)
        self._splitter.setSizes(_SHARES)
        zooms = column(*map(FlatButton, ("add", "minus"), self.commands.zooms), spacing=0)
        timeline = row(self.desk.timeline, zooms, spacing=0, grow=self.desk.timeline)
        self._waveform = frame(column(Rule(), timeline, spacing=0))
        self.setLayout(column(self._splitter, self._waveform, spacing=0, grow=self._splitter))
        self.picture.relink_requested.connect(transport.relink_requested)
        self.picture.found.connect(self._lay_out)
        current.described.connect(self._follow_transcript)
        self._lay_out()

    def _switch(self, shows_cues: bool) -> None:
        if not self._current.running:
            self.desk.end_typing()
            self._preferences.update(shows_cues=shows_cues)
            was = self.shows_cues
            self._follow_transcript()
            if was and not shows_cues and self._current.draft.segments:
                self._text_view.select(*self._text_view.caret())
        self._mark_switches()
        self._text_view.setFocus()

    def _follow_transcript(self) -> None:
        """A running job has only text."""
        self._switches[1].setEnabled(not self._current.running)
        if self.shows_cues != (self._preferences.now.shows_cues and not self._current.running):
            had_focus = self.isAncestorOf(self.window().focusWidget())
            self.shows_cues = not self.shows_cues
            self._lay_out()
            if had_focus:
                self._text_view.setFocus()

    def _lay_out(self) -> None:
        cues, is_video, box = self.shows_cues, self.picture.facts is not None, self.desk.box
        self.desk.timeline.frames = self.picture.frames
        # Whatever gives the text the focus then gives it to the list.
        self._text_view.setFocusProxy(self.desk.list if cues else None)  # type: ignore[arg-type]
        self.live.want(shown=is_video, edited=cues)
        # Under the picture, the box leaves the list the whole height of a laptop's screen.
        if (place := self._side if is_video else self._main).indexOf(box) < 0:
            place.addWidget(box)
            for first, second in pairwise((self.desk.list, box.start, box.end, box.text)):
                self.setTabOrder(first, second)
        self._side_frame.setVisible(is_video)
        self._splitter.setCollapsible(1, not cues)
        if cues and is_video and not self._splitter.sizes()[1]:
            self._splitter.setSizes(_SHARES)
        for part in (self._text_view, self._text_commands, self._transport.waveform):
            part.setVisible(not cues)
        for part in (self.commands, box, self.desk):
            part.setVisible(cues)
        self._fit_waveform()
        self._mark_switches()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_waveform()

    def _fit_waveform(self) -> None:
        lowest = _LOWEST_WITH_WAVEFORM if self.picture.facts else _LOWEST_WITH_WAVEFORM_AND_BOX
        self._waveform.setVisible(self.shows_cues and self.window().height() >= lowest)

    def _mark_switches(self) -> None:
        for shows_cues, switch in enumerate(self._switches):
            switch.setChecked(shows_cues == self.shows_cues)
