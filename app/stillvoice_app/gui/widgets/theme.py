"""Light and dark looks, following the system unless the user chose one."""

from pathlib import Path
from string import Template

from PySide6.QtCore import QDir, QObject, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

Role = QPalette.ColorRole

LIGHT = {
    "base": "#ffffff", "window": "#f4f6f7", "button": "#ffffff", "hover": "#e9edef", "line": "#dde2e6",
    "edge": "#c6ced4", "text": "#1a2127", "muted": "#5d6873", "faint": "#a0a9b1", "accent": "#0b7d78",
    "accent_hover": "#096b67", "link": "#0a716d", "tint": "#dcefed", "danger": "#b3261e",
    "warning_tint": "#fdf1dc", "warning": "#e3b25a",
}  # fmt: skip
DARK = {
    "base": "#16191d", "window": "#1d2126", "button": "#282d34", "hover": "#2f353d", "line": "#2f353c",
    "edge": "#434b55", "text": "#e7ebee", "muted": "#9ba5b0", "faint": "#626b75", "accent": "#0f827c",
    "accent_hover": "#13948d", "link": "#52cfc3", "tint": "#1b3b3c", "danger": "#ff958c",
    "warning_tint": "#40341c", "warning": "#8a6a24",
}  # fmt: skip
#: Marks doubted words, in both looks.
AMBER = "#f0a014"
#: Marks highlights. Yellow would pass for amber.
VIOLET = "#b070f0"

_ROLES = {
    Role.Window: "window", Role.WindowText: "text", Role.Base: "base", Role.AlternateBase: "window",
    Role.Text: "text", Role.Button: "button", Role.ButtonText: "text", Role.PlaceholderText: "muted",
    Role.ToolTipBase: "button", Role.ToolTipText: "text", Role.Highlight: "accent", Role.Accent: "accent",
    Role.Link: "link", Role.LinkVisited: "link", Role.Light: "hover", Role.Midlight: "line",
    Role.Mid: "edge", Role.Dark: "faint", Role.BrightText: "danger",
}  # fmt: skip
_SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
_SMALLEST_POINTS = 10.0
_FOLDER = Path(__file__).parent


class Theme(QObject):
    def __init__(self, choice: str, parent: QObject) -> None:
        super().__init__(parent)
        QDir.setSearchPaths("icons", [str(_FOLDER / "icons")])
        self._choice = ""
        self.choose(choice)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow)

    def choose(self, choice: str) -> None:
        if choice != self._choice:
            self._choice = choice
            # Lets the title bar match, where the platform can.
            QApplication.styleHints().setColorScheme(_SCHEMES.get(choice, Qt.ColorScheme.Unknown))
            self._follow(QApplication.styleHints().colorScheme())

    def _follow(self, system: Qt.ColorScheme) -> None:
        colours = DARK if _SCHEMES.get(self._choice, system) == Qt.ColorScheme.Dark else LIGHT
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        # Qt does not mirror a style sheet's borders.
        leading, trailing = ("right", "left") if application.isRightToLeft() else ("left", "right")
        template = Template((_FOLDER / "style.qss").read_text(encoding="utf-8"))
        sheet = template.substitute(colours, leading=leading, trailing=trailing)
        if sheet != application.styleSheet():
            if not application.styleSheet():
                application.setStyle("Fusion")  # untranslated
                font = application.font()
                font.setPointSizeF(max(font.pointSizeF(), _SMALLEST_POINTS))
                application.setFont(font)
            application.setPalette(_palette(colours))
            application.setStyleSheet(sheet)


def _palette(colours: dict[str, str]) -> QPalette:
    palette = QPalette(QColor(colours["button"]), QColor(colours["window"]))
    for role, name in _ROLES.items():
        palette.setColor(role, QColor(colours[name]))
    palette.setColor(Role.HighlightedText, QColor("white"))
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(colours["faint"]))
    return palette
