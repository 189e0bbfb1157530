"""Choosing the window's language, which holds until the program ends."""

import os
import sys
from collections.abc import Sequence

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator
from PySide6.QtGui import QGuiApplication

from stillvoice import locales
from stillvoice_app.base import locale


def nearest(wanted: Sequence[str]) -> str:
    """The installed locale for the first language that has one, such as pt_BR for pt-PT."""
    installed = [(name, QLocale(name)) for name in locales.installed()]
    for asked in map(QLocale, wanted):
        alike = [name for name, own in installed if _reads_alike(own, asked)]
        if alike:
            return asked.name() if asked.name() in alike else alike[0]
    return locales.ENGLISH


def speak(chosen: str) -> None:
    """`chosen` is as Settings has it. Any other than an installed locale follows the system."""
    is_chosen = chosen in locales.installed()
    name = chosen if is_chosen else nearest(QLocale.system().uiLanguages())
    language, system = QLocale(name), _system_region()
    region = language if is_chosen and not _reads_alike(language, system) else system
    QLocale.setDefault(region)
    locale.use(locales.Locale(name, "" if region.language() == QLocale.Language.C else region.name()))
    if name != locales.ENGLISH:
        qt_words = QTranslator(QCoreApplication.instance())
        if qt_words.load(
            language, "qtbase", "_", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        ):
            QCoreApplication.installTranslator(qt_words)
    QGuiApplication.setLayoutDirection(language.textDirection())


def _system_region() -> QLocale:
    """On Linux, Qt names the system's locale after its messages, although its formats are set apart."""
    region = QLocale(next(filter(None, map(os.environ.get, ("LC_ALL", "LC_NUMERIC", "LANG"))), "C"))
    return region if sys.platform == "linux" and region.language() != QLocale.Language.C else QLocale.system()


def _reads_alike(one: QLocale, other: QLocale) -> bool:
    return (one.language(), one.script()) == (other.language(), other.script())
