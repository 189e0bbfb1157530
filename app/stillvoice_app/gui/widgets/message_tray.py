"""Messages at the foot of a page. They take room from the page's text, and move no control."""

from collections.abc import Hashable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAccessible, QAccessibleEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QBoxLayout,
    QFrame,
    QPushButton,
    QScrollArea,
    QWidget,
)

from stillvoice_app.base.locale import tr, trn
from stillvoice_app.gui.widgets.basics import (
    STRETCH,
    ProgressBar,
    button,
    column,
    frame,
    label,
    row,
    set_kind,
)
from stillvoice_app.gui.widgets.messages import Kind, Message, Messages
from stillvoice_app.gui.widgets.painted import FlatButton
from stillvoice_app.gui.widgets.wrapping import wrapping_row

NEWS_MS = 5000
NEWS_WITH_OFFER_MS = 10_000
#: Of the page's height. Messages that need more scroll.
_LARGEST_SHARE = 0.6
#: With less room beside the buttons, the words go above them.
_NARROWEST_WORDS = 240
_MARGIN = 8
_LASTING = (Kind.OFFER, Kind.WARNING)
#: From the top down. What leaves by itself moves no other message, and nothing moves Cancel.
_TIERS = {Kind.NEWS: 0, Kind.OFFER: 1, Kind.WARNING: 1, Kind.OBSTACLE: 1, Kind.WORK: 2}


class MessageTray(QWidget):
    """Of the warnings and offers it shows the weightiest, and a button for the others."""

    #: The message that had the focus is going.
    left = Signal()

    def __init__(self, messages: Messages, page: QWidget, *, covers: bool = False) -> None:
        """A page whose controls would follow its height is covered, and not made shorter."""
        super().__init__()
        self._messages, self._page, self._covers = messages, page, covers
        self._cards: dict[Hashable, Card] = {}
        self._shows_all = False
        self._stack = column(spacing=4, margins=(_MARGIN, 2, _MARGIN, 4))
        page.setParent(self)
        self.cards = QScrollArea(self, widgetResizable=True)
        self.cards.setObjectName("tray")
        self.cards.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.cards.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.cards.setWidget(frame(self._stack, "tray"))
        self.cards.hide()
        messages.changed.connect(self._refresh)

    def sizeHint(self) -> QSize:
        return self._page.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._page.minimumSizeHint()

    def first_button(self) -> QWidget | None:
        buttons = (each for each in self.cards.findChildren(QAbstractButton) if each.isVisible())
        first = max if self.isRightToLeft() else min
        return first(buttons, key=lambda each: each.mapTo(self, QPoint()).x(), default=None)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Resize):
            self._refresh()
        return super().event(event)

    def _refresh(self) -> None:
        current = self._messages.current() if self.isVisible() else {}
        lasting = [key for key, message in current.items() if message.kind in _LASTING]
        # The newest topic's, and of those the first.
        lead = max(reversed(lasting), key=lambda key: (current[key].kind, -key[1]), default=None)
        self._shows_all &= len(lasting) > 1
        shown = [key for key in current if self._shows_all or key == lead or key not in lasting]
        for gone in self._cards.keys() - shown:
            self._remove(self._cards.pop(gone))
        for key in shown:
            if key not in self._cards:
                self._cards[key] = Card(self._messages)
                self._cards[key].others.clicked.connect(self._show_or_hide_others)
                self._stack.insertWidget(self._place_for(current[key]), self._cards[key])
            others = len(lasting) - 1 if key == lead else 0
            card = self._cards[key]
            # Translators: a button that shows further messages.
            more = trn("{count} more", "{count} more", others)
            card.others.setText(tr("Show fewer") if self._shows_all else more)
            card.others.setVisible(others > 0)
            card.show_message(current[key], self.width() - 2 * _MARGIN)
        self._share_height()

    def _place_for(self, message: Message) -> int:
        """Above the others of its tier, so that they stay put."""
        tier = _TIERS[message.kind]
        stacked = (card for card in self._cards.values() if self._stack.indexOf(card) >= 0)
        return sum(_TIERS[card.message.kind] < tier for card in stacked)

    def _remove(self, card: "Card") -> None:
        if card.has_focus():
            self.left.emit()
        self._stack.removeWidget(card)
        card.hide()
        card.deleteLater()

    def _share_height(self) -> None:
        self._stack.invalidate()
        wanted = self._stack.totalHeightForWidth(self.width()) if self._cards else 0
        height = min(wanted, round(_LARGEST_SHARE * self.height()))
        bars = Qt.ScrollBarPolicy
        self.cards.setVerticalScrollBarPolicy(
            bars.ScrollBarAlwaysOn if wanted > height else bars.ScrollBarAlwaysOff
        )
        self.cards.setGeometry(0, self.height() - height, self.width(), height)
        self.cards.setVisible(bool(self._cards))
        self._page.setGeometry(0, 0, self.width(), self.height() - (0 if self._covers else height))

    def _show_or_hide_others(self) -> None:
        self._shows_all = not self._shows_all
        self._refresh()


class Card(QFrame):
    def __init__(self, messages: Messages) -> None:
        super().__init__()
        self.setObjectName("message")
        self._messages, self.message = messages, Message("", Kind.NEWS)
        self._text, self._detail = (
            label(wrap=True, shrinks=True),
            label(kind="muted", wrap=True, shrinks=True),
        )
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._bar = ProgressBar(tr("Progress"))
        self._offers: list[QPushButton] = []
        self.others = button("", lambda: None, "link")
        self._close = FlatButton("close", tip=tr("Close this message"))
        self._close.clicked.connect(lambda: messages.close(self.message))
        self._buttons = wrapping_row(STRETCH, self.others, self._close, spacing=4)
        words = column(self._text, self._detail, self._bar, spacing=3, margins=(0, 4))
        self._layout = row(words, self._buttons, spacing=6, margins=(12, 3, 4, 3), grow=words)
        self.setLayout(self._layout)
        self._leaving = QTimer(self)
        self._leaving.timeout.connect(self._leave)

    def has_focus(self) -> bool:
        return (focused := QApplication.focusWidget()) is not None and self.isAncestorOf(focused)

    def show_message(self, message: Message, width: int) -> None:
        earlier, self.message = self.message, message
        set_kind(self, message.kind.name.lower())
        self.setAccessibleName(message.text)
        self._text.setText(message.text)
        self._detail.setText(message.detail)
        self._detail.setVisible(bool(message.detail))
        self._bar.setVisible(message.kind == Kind.WORK)
        self._bar.show_fraction(message.fraction if message.kind == Kind.WORK else 0)
        self._close.setVisible(message.kind in (*_LASTING, Kind.NEWS))
        self._show_offers()
        self.show()
        is_narrow = width - self._buttons.sizeHint().width() < _NARROWEST_WORDS
        directions = QBoxLayout.Direction
        self._layout.setDirection(directions.TopToBottom if is_narrow else directions.LeftToRight)
        # A note on the work makes the card grow upward, and Cancel stays where it is.
        sides = Qt.AlignmentFlag
        self._buttons.setAlignment(sides.AlignBottom if message.kind == Kind.WORK else sides.AlignVCenter)
        if message.kind == Kind.NEWS and message is not earlier:
            self._leaving.start(NEWS_WITH_OFFER_MS if message.offers else NEWS_MS)
        # Progress is read out once, and not at each step.
        is_new = not earlier.text or (message.text != earlier.text and message.kind != Kind.WORK)
        if is_new and QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleEvent(self, QAccessible.Event.Alert))

    def _show_offers(self) -> None:
        offers, kind = self.message.offers, self.message.kind
        for place in range(len(self._offers), len(offers)):
            self._offers.append(added := button("", partial(self._accept, place)))
            self._buttons.insertWidget(1 + place, added)
            for first, second in pairwise([*self._offers, self.others, self._close]):
                self.setTabOrder(first, second)
        for place, widget in enumerate(self._offers):
            widget.setVisible(place < len(offers))
            if place < len(offers):
                widget.setText(offers[place][0])
                set_kind(widget, "cure" if place == 0 and kind in (Kind.WARNING, Kind.OBSTACLE) else "link")

    def _accept(self, place: int) -> None:
        message = self.message
        if message.once:
            self._messages.close(message)
        message.offers[place][1]()

    def _leave(self) -> None:
        """Not from under the pointer or the keys."""
        if self.isVisible() and not (self.underMouse() or self.has_focus()):
            self._messages.close(self.message)
