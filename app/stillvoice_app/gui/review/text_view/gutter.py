"""The margin beside the text, with each paragraph's time and speaker."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QFont, QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from stillvoice.text.timecodes import short_timecode
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.review.text_view.roster import shown_name
from stillvoice_app.gui.review.text_view.view import PARAGRAPH_GAP, TextView
from stillvoice_app.gui.widgets.painted import MARGIN, accent, directed, faded, ink

#: In widths of an n. Longer lines are tiring to read.
LINE_WIDTH = 78
MAX_SPEAKER_WIDTH = 136
TOP_MARGIN = 8
_RESHAPING = (QEvent.Type.Resize, QEvent.Type.FontChange, QEvent.Type.Show, QEvent.Type.Hide)


class Gutter(QWidget):
    #: Both with the index of the paragraph's first segment.
    time_clicked = Signal(int)
    speaker_clicked = Signal(int, QPoint)

    def __init__(self, view: TextView) -> None:
        super().__init__(view)
        self._view = view
        self._time_width = self._speaker_width = 0
        self._playing: int | None = None
        self._refit = QTimer(self, singleShot=True, interval=0)  # once the view has laid itself out
        self._refit.timeout.connect(self.fit)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(tr("Times and speakers"))
        view.installEventFilter(self)
        view.verticalScrollBar().installEventFilter(self)
        view.updateRequest.connect(self._repaint)
        view.draft.refreshed.connect(self.fit)

    def set_playing(self, index: int | None) -> None:
        if index != self._playing:
            self._playing = index
            self.update()

    def fit(self) -> None:
        view, segments = self._view, self._view.draft.segments
        if view.isHidden():  # behind the cues
            return
        hours = segments[-1].start // 3600 if segments else 0
        widest = "00:00:00" if hours > 9 else "0:00:00" if hours else "00:00"
        self._time_width = QFontMetrics(self._font()).horizontalAdvance(widest) + 14
        bold = QFontMetrics(self._font(bold=True))
        names = [bold.horizontalAdvance(shown_name(name)) + 22 for name in view.roster.numbers]
        self._speaker_width = min(MAX_SPEAKER_WIDTH, max(names, default=0))
        width, area = MARGIN + self._time_width + self._speaker_width, view.contentsRect()
        line = view.fontMetrics().horizontalAdvance("n") * LINE_WIDTH
        spare = max(MARGIN - 8, area.width() - width - line)
        left, right = (spare, width) if view.draft.right_to_left else (width, spare)
        if (view.viewportMargins().left(), view.viewportMargins().right()) != (left, right):
            view.setViewportMargins(left, TOP_MARGIN, right, 0)
        x = view.viewport().geometry().right() + 1 if view.draft.right_to_left else area.left()
        self.setGeometry(x, area.top() + TOP_MARGIN, width, area.height() - TOP_MARGIN)
        self.update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _RESHAPING:
            self._refit.start()
        elif watched is self._view and isinstance(event, QWheelEvent):
            # The margins scroll as the text does.
            QApplication.sendEvent(self._view.verticalScrollBar(), event)
            return True
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        segments = self._view.draft.segments
        with QPainter(self) as painter:
            painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
            for indices, block, box in self._view.visible_paragraphs():
                segment = segments[indices.start]
                playing = self._playing is not None and self._playing in indices
                baseline = round(box.top() + block.layout().lineAt(0).ascent())
                top, height = box.top() + 1, box.height() - PARAGRAPH_GAP - 2
                if playing:
                    painter.fillRect(QRectF(self._x(MARGIN - 12, 3), top, 3, height), accent(self))
                painter.setFont(self._font())
                painter.setPen(ink(self, 1.0 if playing else 0.62))
                self._write(painter, MARGIN, baseline, short_timecode(segment.start))
                if segment.speaker:
                    continues = indices.start > 0 and segments[indices.start - 1].speaker == segment.speaker
                    colour = self._view.roster.colour(segment.speaker)
                    painter.setFont(self._font(bold=not continues))
                    painter.setPen(colour)
                    name = painter.fontMetrics().elidedText(
                        shown_name(segment.speaker), Qt.TextElideMode.ElideRight, self._speaker_width - 16
                    )
                    self._write(painter, MARGIN + self._time_width, baseline, directed(name))
                    painter.fillRect(QRectF(self._x(self.width() - 8, 2), top, 2, height), faded(colour, 0.6))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        for indices, _, box in self._view.visible_paragraphs():
            if box.top() <= event.position().y() < box.bottom():
                on_time = self._x(event.position().x(), 0) < MARGIN + self._time_width
                if on_time and event.button() == Qt.MouseButton.LeftButton:
                    self.time_clicked.emit(indices.start)
                elif event.button() == Qt.MouseButton.LeftButton:
                    self.speaker_clicked.emit(indices.start, event.globalPosition().toPoint())
                return

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def _x(self, inset: float, width: float) -> int:
        """The gutter is mirrored beside right-to-left text."""
        return round(self.width() - inset - width if self._view.draft.right_to_left else inset)

    def _write(self, painter: QPainter, inset: int, baseline: int, text: str) -> None:
        painter.drawText(self._x(inset, painter.fontMetrics().horizontalAdvance(text)), baseline, text)

    def _repaint(self) -> None:
        self.update()

    def _font(self, *, bold: bool = False) -> QFont:
        font = QFont(QApplication.font())
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        return font
