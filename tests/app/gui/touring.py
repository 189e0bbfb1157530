"""Looks at every screen and dialog, in a process that has chosen its language already."""

import re
from unittest.mock import patch

import docx
from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from stillvoice_app.base.locale import present, tr
from stillvoice_app.gui.main_window import MainWindow
from stillvoice_app.gui.widgets.basics import APP_ICON
from stillvoice_app.processes.client import Worker
from stillvoice_models.store import inventory
from tests.app.gui import inspecting
from tests.app.gui.driving import news, settle, wait
from tests.app.gui.menus import choose
from tests.app.gui.screens import dialogs, list_models, screens

SIZES = QSize(640, 480), QSize(1366, 700)
LARGEST_DIALOG = QSize(624, 440)
#: The user's own words, and names that are the same in any language.
_AS_THEY_ARE = r"""
    A\ long\ title | A\ long | \bA\b | One | Two | Ann | \S*\.(wav|flac|opus|docx)\b | \t\.\w+
    | ^a\b | “a” | german
    | Stillvoice | CPU | GPU | NPU | Markdown | Word | WebVTT | SRT | ASS | LRC | CSV | TSV | JSON | A4
    | ^EN$ | ^English$ | https?://\S+ | \S*[/\\]home_\d+
    | ((Ctrl|Alt|Shift|Meta)\+\W?)+\w* | \bF\d+ | Enter | Del | Esc
"""


def views(qtbot, folder):
    """The name of each thing to look at, and the widget that shows it."""
    QApplication.setWindowIcon(QIcon(str(APP_ICON)))
    for size in SIZES:
        home = {"STILLVOICE_HOME": str(folder / f"home_{size.width()}")}
        with patch.dict("os.environ", home), patch.object(Worker, "submit"):
            window = MainWindow()
            window.resize(size)
            with qtbot.waitExposed(window):
                window.show()
            list_models(window)
            columns, sidebar = window.parts.columns, window.parts.sidebar
            for screen in screens(qtbot, window, folder):
                settle()
                assert window.size() == size, screen
                yield f"{screen} at {size.width()}", window
                if screen in ("a file that waits for a model", "text"):
                    columns.toggle()
                    # In a narrow window it opens over the rest.
                    part = sidebar if sidebar.isVisible() else window
                    yield f"{screen} at {size.width()}, after Ctrl+B", part
                    columns.toggle()
                if screen == "text":
                    _export_report(qtbot, window, folder / "report.docx")
            if size == SIZES[-1]:
                for name, dialog in dialogs(qtbot, window):
                    settle()
                    yield name, dialog
                    usual = dialog.size()
                    if usual != (small := usual.boundedTo(LARGEST_DIALOG)):
                        dialog.resize(small)
                        settle()
                        yield f"{name}, small", dialog
                        dialog.resize(usual)
                with (
                    patch.object(QMessageBox, "exec", QMessageBox.show),
                    patch.object(QMessageBox, "deleteLater"),
                ):
                    choose(sidebar.menu, tr("A&bout Stillvoice"))
                yield "About, small", window.findChild(QMessageBox)
            window.shut_down()
            window.close()


def faults(name, part, *, is_made_up):
    yield from inspecting.misplaced(part)
    yield from inspecting.clipped(part)
    menus = list(inspecting.menus(part))
    if isinstance(part, MainWindow):
        yield from inspecting.backwards(part)
        menus += _passing_menus(part.parts.area.pane)
    elif name.endswith("small") and part.size().boundedTo(LARGEST_DIALOG) != part.size():
        yield f"too large: {part.size().toTuple()}"
    if is_made_up:
        names = sorted((model.name for model in inventory.list_models()), key=len, reverse=True)
        as_they_are = re.compile("|".join([_AS_THEY_ARE, *map(re.escape, names)]), re.VERBOSE)
        for text in {*inspecting.texts(part), *(text for menu in menus for text in menu)}:
            if re.search("[A-Za-z]", as_they_are.sub("", inspecting.plain(text))):
                yield f"not translated: {text!r}"
    else:
        for menu in menus:
            yield from inspecting.clashes(menu)
        yield from inspecting.stray_mnemonics(part)


def _passing_menus(pane):
    if not (pane.isVisible() and pane.header.export_button.isEnabled()):
        return
    for show in (pane.header.export_button.click, lambda: pane.editor.menu_requested.emit(QPoint())):
        show()
        yield from inspecting.menu_texts(menu := QApplication.activePopupWidget())
        menu.close()


def _export_report(qtbot, window, path):
    with patch.object(QFileDialog, "getSaveFileName", return_value=(str(path), "")):
        window.parts.area.pane.exporting.export("docx")
    wait(qtbot, lambda: path.name in news(window))
    report = docx.Document(path)
    assert (report.core_properties.language or "en") == present().name.replace("_", "-")
    assert any(line.text.startswith(f"{tr('Length')}\t") for line in report.paragraphs)
