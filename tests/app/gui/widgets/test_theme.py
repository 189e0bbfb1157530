import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from stillvoice_app.gui.widgets import theme


def test_the_theme_follows_the_system_until_one_is_chosen(window):
    def background():
        return window.grab().toImage().pixelColor(5, window.height() // 2).name()

    system_changed = QApplication.styleHints().colorSchemeChanged.emit
    system_changed(Qt.ColorScheme.Dark)
    assert background() == theme.DARK["window"]
    assert QApplication.palette().text().color().name() == theme.DARK["text"]
    window.parts.preferences.update(theme="light")
    system_changed(Qt.ColorScheme.Dark)
    assert background() == theme.LIGHT["window"]


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK])
def test_text_has_enough_contrast(colours):
    def luminance(name):
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(name).getRgbF()]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    pairs = [("white", colours["accent"])] + [
        (colours[ink], colours[paper])
        for ink in ("text", "muted", "link", "danger")
        for paper in ("base", "window", "tint")
    ]
    for pair in pairs:
        assert max(map(luminance, pair)) / min(map(luminance, pair)) >= 4.5, pair
