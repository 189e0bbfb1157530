from stillvoice.text.timecodes import short_timecode
from stillvoice_app.base.wording import size
from stillvoice_app.gui import wording


def test_times_and_sizes_round_into_the_next_unit():
    assert [wording.span(s) for s in (59.4, 59.6, 3590)] == ["59 s", "1 min", "1 h 00 min"]
    assert [size(n) for n in (967e6, 999.9e6)] == ["967 MB", "1.0 GB"]
    assert [short_timecode(s) for s in (59.9, 3600)] == ["0:59", "1:00:00"]
