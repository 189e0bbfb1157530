import pytest
from PySide6.QtCore import QLocale
from PySide6.QtTest import QTest

from stillvoice_app.gui.widgets.decimal_box import DecimalBox


@pytest.mark.parametrize("locale", ["en_US", "de_DE", "fr_FR"])
@pytest.mark.parametrize(("typed", "meant"), [("2.5", 2.5), ("2,5", 2.5), ("0.250", 0.25), ("-1200", -1200)])
def test_a_point_and_a_comma_both_mark_the_decimals(qtbot, locale, typed, meant):
    qtbot.addWidget(box := DecimalBox(decimals=3, minimum=-9000, maximum=9000, suffix=" Sek."))
    box.setLocale(QLocale(locale))
    box.selectAll()
    QTest.keyClicks(box, typed)
    box.interpretText()
    assert box.value() == meant and box.text().endswith(" Sek.")
