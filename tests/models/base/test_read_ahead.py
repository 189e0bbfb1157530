import threading

import pytest

from stillvoice_models.base.progress import Monitor
from stillvoice_models.base.read_ahead import ReadAhead


def test_items_come_in_order_and_then_the_sources_error():
    def source():
        yield from (None, 0, 1, 2)
        raise LookupError

    seen = []
    with pytest.raises(LookupError):
        seen.extend(ReadAhead(source(), Monitor(), threading.Event()))
    assert seen == [None, 0, 1, 2]


def test_only_the_first_item_has_a_deadline():
    go = threading.Event()

    def slow_after(*first):
        yield from first
        go.wait(30)
        yield "late"

    with pytest.raises(TimeoutError):
        list(ReadAhead(slow_after(), Monitor(), threading.Event()).items(first_within=0))
    items = ReadAhead(slow_after("early"), Monitor(), threading.Event()).items(first_within=0.1)
    assert next(items) == "early"
    threading.Timer(0.3, go.set).start()
    assert list(items) == ["late"]
