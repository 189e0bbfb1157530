import threading

from PySide6.QtCore import QObject

from stillvoice import OptionError, Options
from stillvoice_app.base.background import Background


def test_writes_run_in_turn_and_are_all_delivered_by_finish(qapp):
    background = Background(owner := QObject(), writes=True)
    second_began, seen = threading.Event(), []
    background.run(lambda: second_began.wait(0.05), seen.append)
    background.run(second_began.set, lambda _: seen.append("second"))
    background.run(lambda: Options(preset="none"), seen.append, lambda error: seen.append(type(error)))
    background.finish()
    assert seen == [False, "second", OptionError] and not background.busy
    owner.deleteLater()
