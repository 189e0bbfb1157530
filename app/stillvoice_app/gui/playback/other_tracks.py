"""Qt plays one audio track at a time, so each further track that was transcribed gets a player of its own."""

from collections.abc import Collection

from PySide6.QtCore import QObject

from stillvoice_app.gui.playback.player import Player

#: In seconds. Catching up makes a click, and people who take turns need not be closer than this.
_MOST_DRIFT = 0.25


class OtherTracks(QObject):
    """Plays them along with `leader`."""

    def __init__(self, leader: Player) -> None:
        super().__init__(leader)
        self._leader = leader
        #: The transcript's tracks, counted from 1.
        self.numbers: Collection[int] = ()
        #: Whether the user has chosen to hear one track alone.
        self.is_off = False
        self._is_playing = False
        self._players: dict[int, Player] = {}
        leader.moved.connect(self._follow)
        leader.state_changed.connect(self._follow)

    def choose(self, numbers: Collection[int], *, is_off: bool = False) -> None:
        self.numbers, self.is_off, self._is_playing = numbers, is_off, False
        self._follow()

    def _follow(self) -> None:
        leader = self._leader
        starts, self._is_playing = not self._is_playing, leader.playing
        wanted = set() if self.is_off or not leader.media else set(self.numbers) - {leader.track + 1}
        for number in wanted - self._players.keys():
            self._players[number] = Player(self)
        for number, player in self._players.items():
            if player.media != (media := leader.media if number in wanted else None):
                player.open(media)
                player.set_track(number - 1)
            player.duration = leader.duration
            player.set_volume(leader.volume)
            if player.speed != leader.speed:
                player.set_speed(leader.speed)
            if not (media and leader.playing):
                player.pause()
            elif starts:
                player.play(leader.position)
            elif abs(player.position - leader.position) > _MOST_DRIFT:
                # A track that has ended starts again after a jump back. One that failed stays silent.
                if player.playing:
                    player.seek(leader.position)
                elif leader.position < player.position:
                    player.play(leader.position)
