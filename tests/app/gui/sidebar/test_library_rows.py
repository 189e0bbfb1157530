from datetime import date

import pytest

from stillvoice_app.gui.sidebar.library_rows import short_date
from tests.app.gui.speaking import speak


@pytest.mark.parametrize(
    ("region", "written"),
    [("en_US", "Mar 5, 2020"), ("en_GB", "5 Mar 2020"), ("de_DE", "5. März 2020"), ("zh_CN", "2020年3月5日")],
)
def test_a_date_is_in_the_locales_order(monkeypatch, tmp_path, region, written):
    speak(monkeypatch, tmp_path, region[:2], region=region)
    assert short_date(date(2020, 3, 5)) == written
    today = date.today()
    assert str(today.year) not in short_date(today.replace(day=today.day % 28 + 1))
