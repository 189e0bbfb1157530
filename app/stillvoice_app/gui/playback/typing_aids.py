"""What a typist wants of the player: stepping back, waiting while they type, and repeating a passage."""

from PySide6.QtCore import QObject, QTimer, Signal

from stillvoice_app.gui.playback.player import Player
from stillvoice_app.gui.preferences import Preferences

#: The sound goes on once no key has been typed for this long.
TYPING_REST_MS = 1200
#: Typing cuts the sound off in the middle of a word, which must be heard again.
_LEAST_STEP_AFTER_TYPING = 1
#: A playhead further than this from the loop was put there by the user.
_LOOP_SLACK = 1.5


class TypingAids(QObject):
    loop_changed = Signal()

    def __init__(self, player: Player, preferences: Preferences) -> None:
        super().__init__(player)
        self._player, self._preferences = player, preferences
        #: The start and end of the passage that is repeated.
        self.loop: tuple[float, float] | None = None
        #: True while the sound stops or starts for typing, and not at the user's command.
        self.automatic = False
        self._paused_at: float | None = None
        self._rest = QTimer(self, singleShot=True, interval=TYPING_REST_MS)
        self._rest.timeout.connect(self._go_on)
        player.state_changed.connect(self._rest.stop)
        player.moved.connect(self._rest.stop)
        player.moved.connect(self._keep_in_loop)

    def toggle(self) -> None:
        if self._player.playing and not self._player.sampling:
            self._pause()
        else:
            self._resume(self._preferences.now.step_back)

    def note_typing(self) -> None:
        is_heard = self._player.playing and not self._player.sampling
        if self._preferences.now.pause_while_typing and (is_heard or self._rest.isActive()):
            self.automatic = True
            self._pause()
            self.automatic = False
            self._rest.start()

    def repeat(self, loop: tuple[float, float] | None) -> None:
        """With None, the sound plays on past the loop's end."""
        self.loop = None
        if loop:
            self._player.play(loop[0])
            self.loop = loop if self._player.playing else None
        self.loop_changed.emit()

    def _pause(self) -> None:
        self._player.pause()
        self._paused_at = self._player.position

    def _go_on(self) -> None:
        self.automatic = True
        self._resume(max(self._preferences.now.step_back, _LEAST_STEP_AFTER_TYPING))
        self.automatic = False

    def _resume(self, step: int) -> None:
        """A place that the user has chosen since the pause is played from exactly."""
        position, earliest = self._player.position, self.loop[0] if self.loop else 0.0
        self._player.play(max(earliest, position - step) if step and position == self._paused_at else None)

    def _keep_in_loop(self, position: float) -> None:
        if not self.loop or self._player.sampling:
            return
        start, end = self.loop
        if not start - _LOOP_SLACK <= position <= end + _LOOP_SLACK:
            self.repeat(None)
        elif position >= end and self._player.playing:
            self._player.seek(start)
        elif position == self._player.duration > start:  # The recording ended first.
            self._player.play(start)
