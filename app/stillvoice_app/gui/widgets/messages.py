"""All that the window has to say. `MessageTray` shows it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import IntEnum, auto
from pathlib import Path

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices

from stillvoice_app.base.locale import shown

#: A button's text and what it does.
Offer = tuple[str, Callable[[], object]]
#: The oldest warnings make room past this many.
MAX_WARNINGS = 50
#: The subjects that are no transcript and no job.
WELCOME = "welcome"
RECORD = "record"
MODELS = "models"
PEOPLE = "people"
_NEWS = "news"


class Kind(IntEnum):
    #: Something that the user may want to do. It stays until it is taken up or closed.
    OFFER = auto()
    #: It stays until it is closed, and comes before an offer.
    WARNING = auto()
    #: Why work can't go on. It can't be closed.
    OBSTACLE = auto()
    #: Work under way, with its progress. It can't be closed.
    WORK = auto()
    #: It leaves by itself, or for the next news.
    NEWS = auto()


@dataclass(eq=False)
class Message:
    text: str
    kind: Kind
    offers: tuple[Offer, ...] = ()
    #: What it belongs to: a transcript's id, a job's id or a page's name. None is the whole window.
    about: Hashable = None
    #: Whether it also shows while something else is open.
    everywhere: bool = False
    #: A second, quieter line.
    detail: str = ""
    #: Of work; None while there is no telling.
    fraction: float | None = None
    #: Whether it tells of one event, and so is over once an offer is taken up.
    once: bool = False
    closed: bool = False

    def __post_init__(self) -> None:
        self.text, self.detail = shown(self.text), shown(self.detail)


class Messages(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        #: What is open, as in a message's `about`.
        self.subject: Hashable = None
        self._topics: dict[Hashable, tuple[Message, ...]] = {}

    def tell(self, text: str, offer: Offer | None = None, *, about: Hashable = None) -> None:
        self._add(_NEWS, Message(text, Kind.NEWS, (offer,) if offer else (), about))

    def warn(self, text: str, offer: Offer | None = None, *, about: Hashable = None) -> None:
        """Of something that went wrong. It shows everywhere if it would otherwise not be seen."""
        warnings = [topic for topic in self._topics if isinstance(topic, tuple) and topic[0] is Kind.WARNING]
        for topic in warnings[: 1 - MAX_WARNINGS]:
            del self._topics[topic]
        warning = Message(
            text, Kind.WARNING, (offer,) if offer else (), about, everywhere=about != self.subject
        )
        self._add((Kind.WARNING, text), warning)

    def offer(self, text: str, offer: Offer, *, about: Hashable, everywhere: bool = False) -> None:
        """It takes the place of the last offer about the same subject."""
        self._add((Kind.OFFER, about), Message(text, Kind.OFFER, (offer,), about, everywhere))

    def keep(self, topic: Hashable, *messages: Message) -> None:
        """Say how things stand, in place of what was said on the topic. What was closed stays so."""
        before = self._topics.get(topic, ())
        for message in messages:
            message.closed = any(old.closed and old.text == message.text for old in before)
        if messages:
            self._topics[topic] = messages
        else:
            self._topics.pop(topic, None)
        if messages or before:
            self.changed.emit()

    def close(self, message: Message) -> None:
        message.closed = True
        self.changed.emit()

    def turn_to(self, subject: Hashable) -> None:
        if subject != self.subject:
            self.drop_news()
            self.subject = subject
            self.changed.emit()

    def drop_news(self) -> None:
        """That about what is open, whose Undo would otherwise act on another text or a later edit."""
        if any(news.about is not None for news in self._topics.get(_NEWS, ())):
            self.keep(_NEWS)

    def hand_over(self, subject: Hashable, heir: Hashable, *, everywhere: bool) -> None:
        """All but its offers, which concern the subject itself."""
        for messages in self._topics.values():
            for message in messages:
                if message.about == subject and message.kind != Kind.OFFER:
                    message.about, message.everywhere = heir, everywhere
        self.changed.emit()

    def forget(self, subject: Hashable) -> None:
        for topic, messages in list(self._topics.items()):
            self.keep(topic, *(message for message in messages if message.about != subject))

    def current(self) -> dict[tuple[Hashable, int], Message]:
        """Those that concern what is open, oldest first, each by its topic and its place in that."""
        return {
            (topic, place): message
            for topic, messages in self._topics.items()
            for place, message in enumerate(messages)
            if not message.closed and (message.everywhere or message.about in (None, self.subject))
        }

    def _add(self, topic: Hashable, message: Message) -> None:
        message.once = True
        self._topics.pop(topic, None)
        self.keep(topic, message)


def folder_offer(text: str, folder: Path) -> Offer:
    return text, lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder))
