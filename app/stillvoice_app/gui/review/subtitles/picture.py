"""A video's picture, with the cue that shows at that moment."""

import html
import logging
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTextDocument,
    QTextOption,
)
from PySide6.QtWidgets import QWidget

from stillvoice.cues.cue import Cue
from stillvoice.cues.snapping import Frames
from stillvoice.cues.tags import alignment, converted
from stillvoice.text.scripts import is_right_to_left
from stillvoice.text.timecodes import milliseconds
from stillvoice_app.base.background import Background
from stillvoice_app.base.locale import shown, tr
from stillvoice_app.gui.playback.player import Player
from stillvoice_app.gui.review.subtitles.live_sheet import LiveSheet
from stillvoice_app.gui.widgets.basics import STRETCH, button, row
from stillvoice_models.base.phrases import sentences

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QVideoSink

    from stillvoice.audio.picture import Picture

log = logging.getLogger(__name__)

#: Qt reports no error for some codecs that it can't decode, and just sends no frames.
_FIRST_FRAME_MS = 6000
_LONGEST_REST_MS = 100
#: Of the picture's height.
_TEXT_HEIGHT, _MARGIN = 0.058, 0.05


class PictureView(QWidget):
    #: Whether the recording is known to be a video.
    found = Signal(bool)
    relink_requested = Signal()

    def __init__(self, player: Player, live: LiveSheet) -> None:
        super().__init__()
        self._player, self._live = player, live
        self.facts: Picture | None = None
        #: Why there is no picture.
        self.problem = ""
        self.cues: Sequence[Cue] = ()
        self.image = QImage()
        self._media: Path | None = None
        self._sink: QVideoSink | None = None
        self._scaled = QImage()
        self._has_new_frame = False
        self._background = Background(self)
        # After each frame the keys get as long as it took, however large the video.
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._rested)
        self._patience = QTimer(self, singleShot=True, interval=_FIRST_FRAME_MS)
        self._patience.timeout.connect(self._give_up)
        self.relink_button = button(tr("Relink…"), self.relink_requested.emit)
        self.setLayout(row(STRETCH, self.relink_button, STRETCH))
        self.relink_button.hide()
        self.setMinimumSize(200, 56)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(tr("Picture"))
        player.state_changed.connect(self._follow_recording)
        player.picture_failed.connect(self._fail)
        player.moved.connect(self._follow_cues)
        player.state_changed.connect(self._spare_the_decoder, Qt.ConnectionType.QueuedConnection)
        live.changed.connect(self._follow_cues)

    @property
    def frames(self) -> Frames | None:
        return Frames(self.facts.rate, self.facts.start * 1000) if self.facts and self.facts.rate else None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._player.toggle()

    def paintEvent(self, event: QPaintEvent) -> None:
        shape = self._sink.videoSize() if self._sink and not self.problem else QSize()
        size = (QSize(16, 9) if shape.isEmpty() else shape).scaled(
            self.size(), Qt.AspectRatioMode.KeepAspectRatio
        )
        box = QRectF(0, 0, size.width(), size.height())
        box.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor("black"))
            painter.drawImage(box, self._image_at(size * self.devicePixelRatioF()))
            if self.problem:
                painter.setPen(QColor("#d0d5da"))
                flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(20, 20, -20, 0), int(flags), self.problem)
            taken = [0.0] * 3
            for cue in self.cues:
                self._draw_cue(painter, cue, box, taken)

    def _image_at(self, size: QSize) -> QImage:
        """Frames are converted only when they are painted, so a slow computer skips some."""
        if self._has_new_frame and self._sink and (frame := self._sink.videoFrame()).isValid():
            started = time.perf_counter()
            self.image, self._scaled, self._has_new_frame = frame.toImage(), QImage(), False
            self._rest.start(min(_LONGEST_REST_MS, round((time.perf_counter() - started) * 1000)))
        if self._scaled.size() != size and not self.image.isNull():
            self._scaled = self.image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        return self._scaled

    def _draw_cue(self, painter: QPainter, cue: Cue, picture: QRectF, taken: list[float]) -> None:
        """`taken` is the height that earlier cues fill at the foot, in the middle and at the top."""
        level, side = divmod(alignment(cue, "") - 1, 3)
        font, document = QFont(self.font()), QTextDocument()
        font.setPixelSize(max(13, round(picture.height() * _TEXT_HEIGHT)))
        option = QTextOption(
            (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight)[side]
            | Qt.AlignmentFlag.AlignAbsolute
        )
        if is_right_to_left(cue.text):
            option.setTextDirection(Qt.LayoutDirection.RightToLeft)
        document.setDefaultFont(font)
        document.setDefaultTextOption(option)
        markup = f"<div style='color: white; white-space: pre-wrap'>{_as_html(cue)}</div>"  # untranslated
        document.setHtml(markup)
        document.setTextWidth(self.width() - 8)
        document.setTextWidth(document.idealWidth())
        size, margin = document.size(), picture.height() * _MARGIN
        room = picture.adjusted(margin, margin, -margin, -margin)
        x = room.left() + (room.width() - size.width()) * side / 2
        y = room.bottom() - size.height() - (room.height() - size.height()) * level / 2
        painter.save()
        painter.translate(x, y + taken[level] * (1 if level else -1))
        painter.fillRect(QRectF(0, 0, size.width(), size.height()), QColor(0, 0, 0, 170))
        document.drawContents(painter)
        painter.restore()
        taken[level] += size.height()

    def _follow_cues(self) -> None:
        sheet = self._live.sheet if self.facts else None
        cues = (
            [cue for cue in sheet.shown_at(milliseconds(self._player.position)) if cue.text] if sheet else []
        )
        if [(cue.lines, cue.marks) for cue in cues] != [(cue.lines, cue.marks) for cue in self.cues]:
            self.cues = cues
            self.update()

    def _follow_recording(self) -> None:
        if (media := self._player.media) != self._media:
            self._media = media
            self._background.abandon()
            self._show(None)
            if media:
                # The player says what is wrong with a file that can't be read.
                self._background.run(lambda: _picture_of(media), self._show, lambda _: None)

    def _show(self, facts: "Picture | None") -> None:
        self.facts, self.image, self._scaled, self._has_new_frame = facts, QImage(), QImage(), False
        self._say("")
        self.found.emit(facts is not None)
        self._follow_cues()
        if not facts:
            return
        try:
            from PySide6.QtMultimedia import QVideoSink
        except ImportError as error:
            self._say(
                tr("The picture can't be shown ({reason}); install the missing system library.", reason=error)
            )
            return
        if not self._sink:
            self._sink = QVideoSink(self)
            self._sink.videoFrameChanged.connect(self._frame_arrived, Qt.ConnectionType.QueuedConnection)
        self._patience.start()
        self._player.show_picture(self._sink)

    def _frame_arrived(self) -> None:
        if self._sink and self._sink.videoFrame().isValid():
            self._has_new_frame = True
            if not self._rest.isActive():
                self._say("")

    def _rested(self) -> None:
        if self._has_new_frame:
            self._say("")

    def _spare_the_decoder(self) -> None:
        """Qt would fail on every frame that is played. Until then, a slow first frame may still come."""
        if self.problem and self._player.playing:
            self._player.drop_picture()

    def _give_up(self) -> None:
        if self._player.is_loading:  # as from a slow drive
            self._patience.start()
        else:
            self._fail(tr("No frame could be decoded"))

    def _fail(self, reason: str) -> None:
        codec = self.facts.codec.upper() if self.facts else ""
        failure = (
            tr("The picture, in {codec}, can't be shown: {reason}.", codec=codec, reason=reason)
            if codec
            else tr("The picture can't be shown: {reason}.", reason=reason)
        )
        remedy = tr("The sound and the editing still work. To see it, relink a copy in H.264.")
        self._say(shown(sentences(failure, remedy)))
        self._spare_the_decoder()

    def _say(self, problem: str) -> None:
        self._patience.stop()
        self.problem = problem
        if problem:
            log.warning("A video is shown without its picture.")
        self.setAccessibleDescription(problem)
        self.relink_button.setVisible(bool(problem))
        self.update()


def _picture_of(media: Path) -> "Picture | None":
    from stillvoice.audio.picture import picture_of  # late, since it loads FFmpeg

    return picture_of(media)


def _as_html(cue: Cue) -> str:
    """Only tags that `converted` writes itself reach Qt."""
    parts, done = list[str](), 0
    for mark in converted(cue.marks, len(cue.text), "srt"):
        parts += html.escape(cue.text[done : mark.place]), mark.written
        done = mark.place
    return "".join([*parts, html.escape(cue.text[done:])]).replace("\n", "<br>")
