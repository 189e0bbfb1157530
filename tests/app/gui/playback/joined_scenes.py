"""Playing a recording that lies in several files. It is run as `scenes.py` is."""

import sys
from pathlib import Path

from stillvoice import Transcript, join_recordings
from stillvoice.library import Library
from tests.app.gui.driving import warning
from tests.app.gui.playback.scenes import TONE_SECONDS, A, B, main, wait
from tests.support.media import silence, write_media


def play_across_parts(pane, _a, _b, room, folder):
    with Library() as library:
        files = [folder / "a.wav", folder / "b.flac"]
        pane.show_entry(library.add(Transcript((), duration=40), join_recordings(files)))
    player, cut = pane.transport.player, 10 * TONE_SECONDS
    player.play(cut - 1)
    room.hears(A[9])
    room.hears(B[0])
    assert player.playing and cut <= player.position < cut + 2 * TONE_SECONDS
    player.seek(3 * TONE_SECONDS)
    room.hears(A[3])
    player.pause()
    player.seek(cut + 5 * TONE_SECONDS)
    player.play()
    room.hears(B[5])
    player.play(2 * cut - 0.5)
    wait(lambda: not player.playing)
    assert player.position == 2 * cut and not pane.transport.message.text() and not warning(pane)
    player.play()
    room.hears(A[0])
    player.play(cut - 0.01, cut + 1, rest=TONE_SECONDS)
    room.hears(B[0])
    wait(lambda: not player.playing)
    player.play()
    room.hears(A[1])


def show_each_parts_picture(pane, _a, _b, _room, folder):
    from stillvoice_app.gui.review.subtitles.picture import PictureView

    def shows(grey):
        wait(lambda: not view.image.isNull() and abs(view.image.pixelColor(8, 8).red() - grey) < 20)

    files = [
        write_media(folder / f"{grey}.mp4", silence(2), video_seconds=2, shade=lambda _, grey=grey: grey)
        for grey in (60, 200)
    ]
    with Library() as library:
        pane.show_entry(library.add(Transcript((), duration=4), join_recordings(files)))
    player, view = pane.transport.player, pane.findChild(PictureView)
    shows(60)
    player.seek(3)
    shows(200)
    player.play(1)
    shows(60)
    shows(200)


if __name__ == "__main__":
    main(globals()[sys.argv[1]], Path(sys.argv[2]))
