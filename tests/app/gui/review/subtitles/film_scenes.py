"""Videos in the real window, player and worker. test_film.py runs each in a process with a sound server."""

import sys
from dataclasses import replace
from pathlib import Path

import av
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu

from stillvoice_app.gui.main_window import MainWindow
from stillvoice_app.settings import Settings, SettingsFile
from tests.app.gui.driving import drop, news, warning
from tests.app.gui.playback.scenes import Ear, wait
from tests.support.clips import clip_samples
from tests.support.cue_desk import WALK
from tests.support.media import write_media


def shade(frame):
    return 20 + 50 * (frame % 5)


def film(path):
    return write_media(path, clip_samples("sample"), video_seconds=9, shade=shade)


def press(*keys):
    for key in keys:
        QTest.keySequence(QApplication.focusWidget(), QKeySequence(key))


def open_cues(pane):
    wait(lambda: pane.current.draft.editable and pane.window().isActiveWindow())
    pane.editor.setFocus()
    press("Ctrl+Tab")
    wait(lambda: pane.stage.live.ready and pane.stage.picture.facts)


def hears_speech(room):
    room.forget()
    wait(lambda: sum(map(bool, room.tones())) > 4)


def shows(picture, frame):
    wait(lambda: not picture.image.isNull() and abs(picture.image.pixelColor(8, 8).red() - shade(frame)) < 20)


def from_drop_to_export(window, room, folder):
    original = (video := film(folder / "film.mp4")).read_bytes()
    drop(window, video)
    pane = window.parts.area.pane
    wait(lambda: window.parts.area.entry_id, seconds=150)
    open_cues(pane)
    picture, desk, player = pane.stage.picture, pane.stage.desk, pane.transport.player
    desk.seek(2000)
    shows(picture, 50)
    press(".")
    shows(picture, 51)
    press("Down", "Return", "End")
    QTest.keyClicks(desk.box.text, " Mine")
    wait(lambda: picture.cues and picture.cues[0].text.endswith(" Mine"))
    press("Escape", "Left", "Space")
    cue = desk.live.ready.cues[1]
    hears_speech(room)
    wait(lambda: not player.playing)
    assert player.position == cue.start / 1000 and cue.start % 40 == 0
    shows(picture, cue.start // 40)

    QFileDialog.getSaveFileName = lambda _parent, _title, suggestion, _kinds: (suggestion, "")
    pane.exporting.fill_menu(menu := QMenu())
    next(action for action in menu.actions() if action.text().startswith("Video")).trigger()
    wait(lambda: news(pane) == "Saved film subtitled.mp4.")
    with av.open(str(folder / "film subtitled.mp4")) as copy:
        cues = {round(p.pts * p.time_base * 1000): bytes(p) for p in copy.demux(subtitles=0) if p.size}
    assert cues[cue.start][2:].decode() == cue.text and video.read_bytes() == original


def another_audio_track(window, room, folder):
    video = write_media(folder / "film.mp4", *[clip_samples("sample")] * 2, video_seconds=9, shade=shade)
    first, second = (window.parts.library.add(replace(WALK, track=track), video) for track in (1, 2))
    window.parts.area.show_entry(first)
    open_cues(pane := window.parts.area.pane)
    pane.stage.desk.seek(2080)
    shows(pane.stage.picture, 52)
    window.parts.area.show_entry(second)
    shows(pane.stage.picture, 0)
    pane.stage.desk.seek(2160)
    shows(pane.stage.picture, 54)
    assert pane.transport.player.track == 1


def unknown_codec(window, room, folder):
    video = film(folder / "film.mkv")
    video.write_bytes(video.read_bytes().replace(b"V_MPEG4/ISO/ASP", b"V_MPEG9/ISO/NEW"))
    window.parts.area.show_entry(window.parts.library.add(WALK, video))
    open_cues(pane := window.parts.area.pane)
    wait(lambda: "can't be shown" in pane.stage.picture.problem)
    press("Ctrl+Space")
    hears_speech(room)
    press("Ctrl+K")
    assert len(pane.stage.live.ready.cues) == 5 and not pane.transport.message.text() and not warning(pane)
    QFileDialog.getOpenFileNames = lambda *_: ([str(film(folder / "copy.mp4"))], "")
    pane.stage.picture.relink_button.click()
    wait(lambda: not pane.stage.picture.image.isNull() and not pane.stage.picture.problem)
    sound = write_media(folder / "talk.mp3", clip_samples("sample"))
    window.parts.area.show_entry(window.parts.library.add(WALK, sound))
    press("Ctrl+Space")
    hears_speech(room)
    assert not pane.stage.picture.isVisible() and pane.stage.desk.box.isVisible()


def main(scene, folder):
    application = QApplication([])
    SettingsFile().save(Settings(model="tiny", device="cpu"))
    window, room = MainWindow(), Ear("room", folder)
    window.show()
    try:
        scene(window, room, folder)
    finally:
        room.process.kill()
        window.shut_down()
        application.processEvents()


if __name__ == "__main__":
    main(globals()[sys.argv[1]], Path(sys.argv[2]))
