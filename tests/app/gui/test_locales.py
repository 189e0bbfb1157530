"""In any language, nothing in the window is cut off, and nothing stays in English.

Each language needs a process of its own, because the window's modules translate when they are imported.
"""

import math
import os
import re
import string
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from babel.messages import Catalog

from stillvoice import locales
from tests.support.paths import ROOT

REAL = sorted(path.stem for path in locales.FOLDER.glob("*.po"))
_ACCENTED = "áƀçďéƒĝĥíĵķĺɱñóþɋŕšţúṽŵẋýžÅßÇĎÉḞĜĤÍĴĶĹṀÑÖÞǪŔŠŢÜṼŴẊÝŽ"
_HEBREW = "".join(map(chr, range(ord("א"), ord("א") + 26))) * 2
#: Neither these letters nor the two languages' own dates and names can pass for English.
MADE_UP = {"bg": _ACCENTED, "he": _HEBREW}
_WORD = re.compile(r"\{\w+\}|([A-Za-z]+)")


def made_up(english, name):
    """In brackets and other letters. The one that runs from the left has long words."""
    letters = sum(map(len, _WORD.findall(english)))
    if not letters:
        return english
    length = len(re.sub(r"\{\w+\}|&", "", english))
    growth = 0 if name == "he" else 1 if length <= 10 else 0.6 if length <= 20 else 0.4
    share, added = max(0, growth * length - 2) / letters, [0.0]

    def respell(found):
        if not (word := found[1]):
            return found[0]
        before, added[0] = added[0], added[0] + share * len(word)
        word += (word.lower() * 3)[: math.ceil(added[0]) - math.ceil(before)]
        return word.translate(str.maketrans(string.ascii_letters, MADE_UP[name]))

    return f"[{_WORD.sub(respell, english)}]"


def compile_locale(name, folder):
    import locales as tool  # packaging/locales.py

    if name in MADE_UP:
        catalogue = Catalog(name)
        for message in filter(lambda message: message.id, tool.template()):
            if message.pluralizable:
                one, several = (made_up(form, name) for form in message.id)
                words = (one, *[several] * (catalogue.num_plurals - 1))
            else:
                words = made_up(message.id, name)
            catalogue.add(message.id, words, context=message.context)
    else:
        catalogue = tool.read(tool.FOLDER / f"{name}.po")
    tool.compile_catalogue(catalogue, folder / f"{name}.mo")


@pytest.mark.thorough
@pytest.mark.parametrize("name", [*MADE_UP, *REAL])
def test_every_screen_and_dialog_is_whole_and_translated(name, no_models, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    compile_locale(name, tmp_path)
    done = subprocess.run(
        [sys.executable, "-m", "tests.app.gui.test_locales", name, tmp_path],
        env={**os.environ, "PYTHONIOENCODING": "utf-8"},
        cwd=ROOT,
        capture_output=True,
        encoding="utf-8",
        timeout=240,
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    assert not done.stdout, done.stdout


def tour(name, folder):
    """Each view's name, widget and faults."""
    from PySide6.QtWidgets import QApplication
    from pytestqt.qt_compat import qt_api
    from pytestqt.qtbot import QtBot

    from stillvoice_app.gui.launch.language import speak

    qt_api.set_qt_api("pyside6")
    application = QApplication([])
    locales.FOLDER = folder
    speak(name)
    assert application.isRightToLeft() == (name == "he")
    from tests.app.gui.touring import faults, views

    unconfigured = SimpleNamespace(config=SimpleNamespace(getini=lambda _: ""))
    for view, part in views(QtBot(unconfigured), folder):
        yield view, part, faults(view, part, is_made_up=name in MADE_UP)


if __name__ == "__main__":
    seen = {}
    for view, _, found in tour(sys.argv[1], Path(sys.argv[2])):
        seen = dict.fromkeys(found, view) | seen
    for fault, view in reversed(seen.items()):
        print(f"{view}: {fault}")
