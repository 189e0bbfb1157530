"""Pastes each text that it is given as a line of JSON with a window, and answers how that went."""

import json
import sys

from PySide6.QtCore import QSocketNotifier
from PySide6.QtWidgets import QApplication

from stillvoice import OptionError
from stillvoice_app.base.hotkey import Hotkey
from stillvoice_app.desktop.pasting import Paster
from stillvoice_app.desktop.platforms import open_keyboard


def answer(text):
    print(json.dumps(text), flush=True)


def take_over():
    """Whether each try got a key: while another keyboard has it, after that, and a third keyboard's."""

    def takes(keyboard):
        try:
            keyboard.take_hotkey(hotkey)
        except OptionError:
            return False
        return True

    hotkey = Hotkey.parse("Ctrl+F6")
    owner, waiting, third = open_keyboard(hotkey), open_keyboard(None), open_keyboard(None)
    tries = [takes(waiting), takes(waiting)]
    owner.close()
    tries += [takes(waiting), takes(third)]
    waiting.close()
    third.close()
    return tries


def obey():
    if not (line := sys.stdin.readline()):
        return QApplication.exit()
    text, window = json.loads(line)
    if text == "take over":
        return answer(take_over())
    if window:
        return paster.paste(text, int(window))
    try:
        open_keyboard(Hotkey.parse(text)).close()
        answer("free")
    except OptionError as error:
        answer(str(error))


application = QApplication([])
paster = Paster(open_keyboard(Hotkey.parse("Ctrl+F8")), application)
paster.inserted.connect(lambda: answer("inserted"))
paster.refused.connect(lambda text, why: answer(why))
orders = QSocketNotifier(0, QSocketNotifier.Type.Read)
orders.activated.connect(obey)
application.exec()
