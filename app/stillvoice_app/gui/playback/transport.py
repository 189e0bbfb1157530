"""The playback controls under the text."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QMenu, QWidget

from stillvoice import Transcript
from stillvoice.audio.parts import missing_file
from stillvoice.text.timecodes import short_timecode
from stillvoice_app.base.background import Background
from stillvoice_app.base.locale import shown, tr, trn
from stillvoice_app.gui.playback.other_tracks import OtherTracks
from stillvoice_app.gui.playback.peaks import Peaks
from stillvoice_app.gui.playback.player import Player
from stillvoice_app.gui.playback.typing_aids import TypingAids
from stillvoice_app.gui.playback.waveform import SeekBar, Waveform
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.actions import command, item, with_keys
from stillvoice_app.gui.widgets.basics import button, column, frame, label, plain_tip, row
from stillvoice_app.gui.widgets.painted import MARGIN, FlatButton
from stillvoice_app.gui.wording import decimal, percent, span
from stillvoice_app.settings import SPEEDS, STEPS_BACK, VOLUMES

JUMP_SECONDS = 3
_NARROWEST_WAVEFORM = 150


class Transport(QWidget):
    relink_requested = Signal()
    #: The user moved the playhead here, so the text should follow.
    sought = Signal()
    #: Whoever knows the text is to choose the passage for `aids.repeat`.
    loop_requested = Signal()

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        self._media: Path | None = None
        self._checks = Background(self)
        self.player = Player(self)
        self.other_tracks = OtherTracks(self.player)
        self.aids = TypingAids(self.player, preferences)
        self.peaks = Peaks(self)
        self.waveform, self.seek_bar = Waveform(self.peaks), SeekBar()
        self._play = command(self, tr("Play or pause"), self.aids.toggle, "Ctrl+Space", "F9")
        text = trn("Back {count} second", "Back {count} seconds", JUMP_SECONDS)
        back = command(self, text, lambda: self._jump(-1), "Ctrl+J", "Shift+F9")
        text = trn("Forward {count} second", "Forward {count} seconds", JUMP_SECONDS)
        forward = command(self, text, lambda: self._jump(1), "Ctrl+L")
        command(self, tr("Slower"), lambda: self._step_speed(-1), "Ctrl+[", "Alt+,")
        command(self, tr("Faster"), lambda: self._step_speed(1), "Ctrl+]", "Alt+.")
        command(self, tr("Quieter"), lambda: self._step_volume(-1), "Ctrl+Down")
        command(self, tr("Louder"), lambda: self._step_volume(1), "Ctrl+Up")
        self._loop = command(self, tr("&Loop the segment or selection"), self._toggle_loop, "Ctrl+Shift+L")
        self._loop.setCheckable(True)
        self.loop_button = FlatButton("loop", self._loop)
        tip = tr("Pause while I type: the sound waits for you, and then steps back a little")
        self.typing_button = FlatButton("keyboard", text=tr("Pause while I type"), tip=tip, shrinks=True)
        self.typing_button.setCheckable(True)
        self.typing_button.setChecked(preferences.now.pause_while_typing)
        self.typing_button.toggled.connect(lambda on: preferences.update(pause_while_typing=on))
        self.volume_button = FlatButton("volume", tip=tr("Volume"), fill=self._fill_volumes)
        self._play_button = FlatButton("play", self._play, filled=True)
        self.speed_button = FlatButton(
            text=_times(0.75), tip=tr("Speed and other ways of playing"), fill=self._fill_speed_menu
        )
        self.speed_button.setAccessibleName(tr("Playback speed and options"))
        self.speed_button.setFixedWidth(self.speed_button.sizeHint().width())
        self._elapsed, self._length = label(), label(kind="muted")
        #: In place of the controls, when there is nothing to play.
        self.message = label(wrap=True, shrinks=True)
        # Translators: a button that asks where the transcript's recording now is.
        self.relink_button = button(tr("Relink…"), self.relink_requested.emit)
        self._trouble = frame(row(self.message, self.relink_button, grow=self.message))
        buttons = FlatButton("back", back), self._play_button, FlatButton("forward", forward)
        sound = frame(column(self.waveform, self.seek_bar, spacing=0))
        sound.setMinimumWidth(_NARROWEST_WAVEFORM)
        ways = self.loop_button, self.typing_button, self.volume_button, self.speed_button
        clock = 4, self._elapsed, 4, sound, 4, self._length, 4
        self._controls = frame(row(*buttons, *clock, *ways, spacing=2, grow=sound))
        # Time runs from the left in a mirrored window too.
        self._controls.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self.setLayout(column(self._trouble, self._controls, margins=(MARGIN - 8, 3)))
        self.setMinimumHeight(self._controls.sizeHint().height() + 6)
        self.setBackgroundRole(QPalette.ColorRole.Window)
        self.setAutoFillBackground(True)
        self._trouble.hide()

        self.player.moved.connect(self._show_time)
        self.player.state_changed.connect(self._show_state)
        self.peaks.measured.connect(self.extend_to)
        self.waveform.sought.connect(self._seek)
        self.seek_bar.valueChanged.connect(self._seek)
        self.aids.loop_changed.connect(self._show_state)
        self.player.set_volume(preferences.now.volume)
        self.player.set_speed(preferences.now.speed)

    def open(self, media: Path | None, details: Transcript, *, relinkable: bool) -> None:
        """Playback carries on if the recording is the one already open."""
        self.relink_button.setEnabled(relinkable)
        track = details.track
        if media is None or media != self.player.media or (track or 1) - 1 != self.player.track:
            self._checks.abandon()
            self.other_tracks.choose(self.other_tracks.numbers if media == self._media else ())
            self._media = media
            self.player.open(media)
            self.player.set_track((track or 1) - 1)
            self.player.duration = 0.0
            self.peaks.open(media, track)
            self.player.trouble.emit("", False)
            self._show_missing("")
            if media:
                # A sleeping network drive can take many seconds to answer.
                self._checks.run(
                    lambda: missing_file(media), self._checked, lambda error: self._close(shown(error))
                )
            else:
                self._show_missing(tr("This transcript has no recording; relink it to listen along."))
        self.extend_to(details.duration)

    def _checked(self, missing: Path | None) -> None:
        if missing == self._media:
            self._close(tr("The recording is no longer at {file}; relink it to listen along.", file=missing))
        elif missing:
            self._close(
                tr(
                    "A part of the recording is no longer at {file}; relink all the parts to listen.",
                    file=missing,
                )
            )

    def _close(self, reason: str) -> None:
        self.player.open(None)
        self._show_missing(reason)

    def _show_missing(self, message: str) -> None:
        self.message.setText(message)
        self.message.setToolTip(plain_tip(message))  # The bar has room for only two lines.
        self._trouble.setVisible(bool(message))
        self._controls.setVisible(not message)

    def extend_to(self, seconds: float) -> None:
        """A file's stated length can be short or absent, so the longest figure known wins."""
        self.player.duration = seconds = max(seconds, self.player.duration)
        with QSignalBlocker(self.seek_bar):
            self.seek_bar.setMaximum(int(seconds))
        self._length.setText(short_timecode(seconds))
        self._elapsed.setMinimumWidth(
            self.fontMetrics().horizontalAdvance(re.sub(r"\d", "0", short_timecode(seconds))) + 2
        )
        self._show_time(self.player.position)

    def _show_time(self, seconds: float) -> None:
        self._elapsed.setText(short_timecode(seconds))
        self.waveform.show_time(seconds, self.player.duration)
        with QSignalBlocker(self.seek_bar):
            self.seek_bar.setValue(int(seconds))

    def _show_state(self) -> None:
        playing = self.player.playing and not self.player.sampling
        self._play_button.glyph = "pause" if playing else "play"
        # Translators: verbs, on a button.
        self._play_button.setAccessibleName(tr("Pause") if playing else tr("Play"))
        self._play_button.update()
        self.speed_button.setText(_times(self.player.speed))
        volume = tr("Volume: {percent}", percent=percent(self._preferences.now.volume / 100))
        self.volume_button.setToolTip(with_keys(volume, "Ctrl+Up", "Ctrl+Down"))
        self._loop.setChecked(self.aids.loop is not None)

    def _seek(self, seconds: float) -> None:
        self.player.seek(seconds)
        self.sought.emit()

    def _jump(self, direction: int) -> None:
        self.player.seek(self.player.position + direction * JUMP_SECONDS)

    def _step_speed(self, step: int) -> None:
        self._set_speed(SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.player.speed) + step))])

    def _set_speed(self, speed: float) -> None:
        self.player.set_speed(speed)
        self._preferences.update(speed=speed)

    def _step_volume(self, step: int) -> None:
        place = VOLUMES.index(self._preferences.now.volume) + step
        self._set_volume(VOLUMES[max(0, min(len(VOLUMES) - 1, place))])

    def _set_volume(self, volume: int) -> None:
        self._preferences.update(volume=volume)
        self.player.set_volume(volume)
        self._show_state()

    def _toggle_loop(self) -> None:
        if self.aids.loop:
            self.aids.repeat(None)
        else:
            self.loop_requested.emit()
        self._show_state()

    def _fill_volumes(self, menu: QMenu) -> None:
        now = self._preferences.now.volume
        for volume in reversed(VOLUMES):
            item(menu, percent(volume / 100), partial(self._set_volume, volume), checked=volume == now)

    def _fill_speed_menu(self, menu: QMenu) -> None:
        for speed in SPEEDS:
            item(menu, _times(speed), partial(self._set_speed, speed), checked=speed == self.player.speed)
        menu.addSeparator()
        now, update = self._preferences.now, self._preferences.update
        steps = menu.addMenu(tr("Step &back on resuming"))
        for step in STEPS_BACK:
            text = span(step) if step else tr("Not at all")
            item(steps, text, partial(update, step_back=step), checked=step == now.step_back)
        on_click = now.play_on_click
        item(
            menu,
            tr("Play a word when it is clicked"),
            partial(update, play_on_click=not on_click),
            checked=on_click,
        )
        if (tracks := self.player.track_count()) > 1:
            menu.addSeparator()
            others = self.other_tracks
            together = len(others.numbers) > 1 and not others.is_off
            if len(others.numbers) > 1:
                item(
                    menu,
                    tr("All transcribed tracks"),
                    partial(others.choose, others.numbers),
                    checked=together,
                )
            for track in range(tracks):
                chosen = track == self.player.track and not together
                name = tr("Audio track {number}", number=track + 1)
                item(menu, name, partial(self._set_track, track), checked=chosen)

    def _set_track(self, track: int) -> None:
        self.player.set_track(track)
        self.other_tracks.choose(self.other_tracks.numbers, is_off=True)
        self.peaks.open(self._media, track + 1)


def _times(speed: float) -> str:
    return f"{decimal(speed)}×"
