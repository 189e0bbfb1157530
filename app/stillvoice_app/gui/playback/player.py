"""Playing the recording. Qt Multimedia is slow to load, so it waits for the first request for sound."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLoggingCategory, QObject, QTimer, QUrl, Signal

from stillvoice import FileError
from stillvoice.audio.parts import Part, parts_of
from stillvoice_app.base.locale import tr

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QMediaDevices, QMediaPlayer, QVideoSink

_LAST_SECONDS = 1.0
#: At the very moment when a frame starts, Qt still shows the one before.
_INTO_FRAME_MS = 3


class Player(QObject):
    moved = Signal(float)
    state_changed = Signal()
    #: Why there is no sound, or "" once there is, and whether relinking the recording would help.
    trouble = Signal(str, bool)
    #: Why a video goes on without its picture.
    picture_failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        QLoggingCategory.setFilterRules("qt.multimedia.*.info=false")  # it would print each recording's tags
        self.media: Path | None = None
        self.position = 0.0
        self.duration = 0.0
        self.playing = False
        self.speed = 1.0
        self.volume, self._gain = 100, 1.0
        #: The audio track to play, counted from 0.
        self.track = 0
        self._backend: QMediaPlayer | None = None
        self._devices: QMediaDevices | None = None
        self._loaded = False
        #: Of a recording in several files, with the one that the backend is for.
        self._parts: list[Part] = []
        self._part: Part | None = None
        self._sink: QVideoSink | None = None
        self._picture_is_bad = False
        #: For a short listen: where to stop, and where to return.
        self._excerpt: tuple[float, float] | None = None
        self._ticks = QTimer(self, interval=40)
        self._ticks.timeout.connect(self._tick)

    @property
    def sampling(self) -> bool:
        return self._excerpt is not None

    def open(self, media: Path | None) -> None:
        self.pause()
        self._drop_backend()
        if media != self.media:  # Another audio track of the same video has the same picture.
            self._sink, self._picture_is_bad = None, False
        self.media, self.position, self.track = media, 0.0, 0
        self._parts = []
        with suppress(FileError):  # The transport says what is wrong.
            self._parts = parts_of(media) if media else []
        self._enter_part()
        self._hold_frame()
        self.state_changed.emit()
        self.moved.emit(0.0)

    def show_picture(self, sink: "QVideoSink") -> None:
        """Send this recording's frames there, also while it is paused. That needs no speakers."""
        self._sink = sink
        if self._backend:
            self._backend.setVideoOutput(sink)
        self._hold_frame()

    def drop_picture(self) -> None:
        """Go on with the sound alone."""
        if not self._picture_is_bad:
            self._drop_backend()
            self._sink, self._picture_is_bad = None, True
            if self.playing:
                self._ticks.stop()
                self._load_and_play()

    def toggle(self) -> None:
        if self.playing and not self.sampling:
            self.pause()
        else:
            self.play()

    def play(self, start: float | None = None, end: float | None = None, *, rest: float = 0.0) -> None:
        """Play on from here, or from `start`. With `end`, stop there and return to `rest`."""
        if self.media is None or self._ready_backend() is None:
            if start is not None:
                self.seek(start)
            return
        if start is None and 0 < self.duration <= self.position + 0.05:
            start = 0.0
        if start is not None:
            self.seek(start)
        self._excerpt = None if end is None else (end, rest)
        self.playing = True
        self.state_changed.emit()
        self._load_and_play()

    def pause(self) -> None:
        self._ticks.stop()
        self._excerpt, self.playing = None, False
        if self._backend and self._backend.isPlaying():
            self._backend.pause()
        self.state_changed.emit()

    def seek(self, seconds: float) -> None:
        if self.sampling:
            self.pause()
        self.position = max(0.0, min(seconds, self.duration or seconds))
        self._enter_part()
        self._hold_frame()
        if self._backend and self._loaded:
            self._send_position(self._backend)
        self.moved.emit(self.position)

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        if self._backend:
            self._backend.setPlaybackRate(speed)
        self.state_changed.emit()

    def set_volume(self, percent: int) -> None:
        self.volume = percent
        self._gain = (percent / 100) ** 2  # so that equal steps sound about equal
        if self._backend:
            self._backend.audioOutput().setVolume(self._gain)

    @property
    def is_loading(self) -> bool:
        backend = self._backend
        return backend is not None and backend.mediaStatus() == backend.MediaStatus.LoadingMedia

    def track_count(self) -> int:
        return len(self._backend.audioTracks()) if self._backend and self._loaded else 0

    def set_track(self, track: int) -> None:
        self.track = track
        if self._backend and track < self.track_count() and track != self._backend.activeAudioTrack():
            self._backend.setActiveAudioTrack(track)

    def _ready_backend(self) -> "QMediaPlayer | None":
        try:
            backend = self._made_backend()
        except ImportError as error:
            text = tr("Sound is unavailable ({reason}); install the missing system library.", reason=error)
            self.trouble.emit(text, False)
            return None
        assert self._devices is not None
        device = self._devices.defaultAudioOutput()
        if device.isNull():
            self.trouble.emit(
                tr("No speakers or headphones were found; connect some and press Play again."), False
            )
            return None
        if backend.audioOutput().device() != device:
            backend.audioOutput().setDevice(device)
        self.trouble.emit("", False)
        return backend

    def _made_backend(self) -> "QMediaPlayer":
        from PySide6.QtMultimedia import QAudioOutput, QMediaDevices, QMediaPlayer

        if self._devices is None:
            self._devices = QMediaDevices(self)
            self._devices.audioOutputsChanged.connect(self._outputs_changed)
        if self._backend is None:
            self._backend = QMediaPlayer(self)
            output = QAudioOutput(QMediaDevices.defaultAudioOutput(), self._backend)
            # The first disconnection makes PySide take the GIL to look for an override. Left to Qt's audio
            # thread, that hangs the window whenever it is waiting for that thread to end.
            output.mutedChanged.connect(self._ticks.stop)
            output.mutedChanged.disconnect(self._ticks.stop)
            output.setVolume(self._gain)
            self._backend.setAudioOutput(output)
            self._backend.setPlaybackRate(self.speed)
            self._backend.mediaStatusChanged.connect(self._status_changed)
            self._backend.errorOccurred.connect(self._note_error)
            if self._sink:
                self._backend.setVideoOutput(self._sink)
        return self._backend

    def _load_and_play(self) -> None:
        if self._loaded:
            self._resume()
        elif self.media and (backend := self._made_backend()).source().isEmpty():
            backend.setSource(self._source())

    def _enter_part(self) -> None:
        """Change to the file that holds the position."""
        part = next((part for part in reversed(self._parts) if part.start <= self.position), None)
        if part != self._part:
            self._part = part
            self._ticks.stop()
            self._drop_backend()
            if self.playing:
                self._load_and_play()

    def _source(self) -> QUrl:
        return QUrl.fromLocalFile(self._part.path if self._part else self.media or "")

    @property
    def _file_start(self) -> float:
        return self._part.start if self._part else 0.0

    def _file_ended(self, backend: "QMediaPlayer") -> None:
        """Not from within the backend's own signal, since this may stop it."""
        if backend is not self._backend or not self.playing:
            return
        if self._part and self._part != self._parts[-1]:
            self.position = self._part.end
            self._enter_part()
        else:
            self._stop_at(self._excerpt[1] if self._excerpt else self.duration)

    def _send_position(self, backend: "QMediaPlayer") -> None:
        backend.setPosition(
            round((self.position - self._file_start) * 1000) + (_INTO_FRAME_MS if self._sink else 0)
        )

    def _hold_frame(self) -> None:
        """Qt shows a frame when it is paused, but none when it is stopped."""
        if self._sink and self.media and not self.playing:
            backend = self._made_backend()
            if backend.source().isEmpty():
                backend.setSource(self._source())
            elif self._loaded and backend.playbackState() == backend.PlaybackState.StoppedState:
                backend.pause()

    def _drop_backend(self) -> None:
        """Each recording gets its own: a reused one reports the last file as loaded, and stays silent."""
        backend, self._backend, self._loaded = self._backend, None, False
        if backend:
            backend.blockSignals(True)
            # This lets go of the file, and ends the threads. Deleting would wait for them with the GIL held.
            backend.stop()
            backend.setSource(QUrl())
            backend.deleteLater()

    def _outputs_changed(self) -> None:
        """Follow headphones that are plugged in. When they are pulled out, don't play to the room."""
        if not (self._backend and self._devices):
            return
        output = self._backend.audioOutput()
        if output.device() in self._devices.audioOutputs():
            if output.device() != (default := self._devices.defaultAudioOutput()) and not default.isNull():
                output.setDevice(default)
            return
        if self.playing:
            self.pause()
            self.trouble.emit(tr("The speakers or headphones were unplugged; press Play to go on."), False)
        self._drop_backend()

    def _resume(self) -> None:
        assert self._backend is not None
        wanted = round((self.position - self._file_start) * 1000)
        if not self._backend.isPlaying():
            self._backend.play()
            if abs(self._backend.position() - wanted) > 60:
                self._backend.setPosition(wanted)
        self._ticks.start()

    def _status_changed(self, status: "QMediaPlayer.MediaStatus") -> None:
        assert self._backend is not None
        if status == status.LoadedMedia and not self._loaded and not self._backend.source().isEmpty():
            self._loaded = True
            self.set_track(self.track)
            if self._picture_is_bad:
                self._backend.setActiveVideoTrack(-1)
            self._hold_frame()
            self._send_position(self._backend)
            if self.playing:
                self._resume()
        elif status == status.EndOfMedia and self.playing:
            QTimer.singleShot(0, self, partial(self._file_ended, self._backend))

    def _note_error(self) -> None:
        """Qt reports a missing decoder from within `pause` or `play`, and crashes if it is stopped there."""
        assert self._backend is not None
        QTimer.singleShot(
            0, self, partial(self._failed, self._backend, self._backend.errorString().rstrip("."))
        )

    def _failed(self, backend: "QMediaPlayer", reason: str) -> None:
        if backend is not self._backend:
            return
        # FFmpeg can fail to seek into the last frames of a sound file.
        end = self._part.end if self._part else self.duration
        at_the_end = self._loaded and 0 <= end - self.position < _LAST_SECONDS
        if at_the_end and self._part in self._parts[:-1]:
            self._file_ended(backend)
            if backend is self._backend:
                self._drop_backend()
            return
        if (self._sink or backend.hasVideo()) and not (at_the_end or self._picture_is_bad):
            self.drop_picture()
            self.picture_failed.emit(reason)
            return
        self._stop_at(self.duration if at_the_end else self.position)
        self._drop_backend()
        if not at_the_end:
            text = tr(
                "The recording can't be played ({reason}); relink it to a playable copy.", reason=reason
            )
            self.trouble.emit(text, True)

    def _tick(self) -> None:
        assert self._backend is not None
        self.position = self._file_start + self._backend.position() / 1000
        if self._excerpt and self.position >= self._excerpt[0]:
            self._stop_at(self._excerpt[1])
        else:
            self.moved.emit(self.position)

    def _stop_at(self, seconds: float) -> None:
        self.pause()
        self.position = seconds
        self._enter_part()
        if self._sink and seconds < self.duration:
            self._hold_frame()
            if self._backend and self._loaded:
                self._send_position(self._backend)
        self.moved.emit(seconds)
