"""Rate limits, slow answers and dead addresses, all on the loopback interface."""

import socket
import sys
import threading
import time
from contextlib import ExitStack
from email.message import Message
from email.utils import formatdate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice_models.base.errors import Cancelled, ModelError
from stillvoice_models.base.progress import Monitor
from stillvoice_models.store import managing, transfer
from tests.support.stored_models import is_available

NAME = "someone/Whisper-Toy"


class Impatient(threading.Event):
    """A cancel flag that notes each wait, and skips it."""

    waits = ()

    def wait(self, seconds):
        self.waits += (seconds,)


def test_a_rate_limit_is_waited_out_and_a_token_is_offered(hub):
    hub.limits, seen, cancel = [{"Retry-After": 5}, {"RateLimit": '"api";r=0;t=55'}], [], Impatient()
    managing.download(NAME, Monitor(seen.append, cancel))
    assert cancel.waits == (5, 55) and is_available(NAME)
    note = next(progress.note for progress in seen if progress.note)
    assert "in 5 s" in note and "HF_TOKEN" in note


def test_a_limit_that_lasts_is_reported_with_its_remedy(hub):
    hub.limits = [{"Retry-After": 3600}]
    with pytest.raises(ModelError, match=r"limiting downloads.*HF_TOKEN"):
        managing.download(NAME)


def test_a_catalogue_model_takes_the_token_once_it_is_limited(hub, tmp_path, monkeypatch):
    (tmp_path / "elsewhere").write_text("made-up\n")
    monkeypatch.setenv("HF_TOKEN_PATH", str(tmp_path / "elsewhere"))
    hub.limits = [{"Retry-After": 3600}]
    managing.download("tiny")
    assert [headers["Authorization"] for _, headers in hub.requests[:2]] == [None, "Bearer made-up"]


@pytest.mark.parametrize("fault", [{"limits": [{"Retry-After": 300}]}, {"delay": 300}])
def test_any_wait_can_be_cancelled(hub, fault):
    vars(hub).update(fault)
    threading.Timer(0.3, (cancel := threading.Event()).set).start()
    with pytest.raises(Cancelled):
        managing.download(NAME, Monitor(cancel=cancel))


HEADER = st.text("0123456789.;t=-e :,DecGMT", max_size=30)


@given(HEADER, HEADER)
def test_any_header_gives_a_wait_or_none(retry_after, rate_limit):
    wait = transfer.retry_after({"Retry-After": retry_after, "RateLimit": rate_limit})
    assert wait is None or wait >= 0


def test_retry_after_may_be_a_date():
    headers = Message()
    headers["Retry-After"] = formatdate(time.time() + 200, usegmt=True)
    assert 100 < transfer.retry_after(headers) <= 200


@pytest.mark.thorough
def test_a_file_may_take_longer_to_begin_than_anything_else(hub, monkeypatch):
    monkeypatch.setattr(transfer, "CONNECT_SECONDS", 1.0)
    monkeypatch.setattr(transfer, "STALL_SECONDS", 1.0)
    hub.delay = 1.5
    managing.download(NAME)
    assert len(hub.weight_requests()) == 1


@pytest.fixture
def dead_address():
    """A socket that never accepts, and whose queue is full, so that a connection gets no answer."""
    if sys.platform != "linux":
        pytest.skip("Other systems refuse the connection.")
    with ExitStack() as sockets:
        server = sockets.enter_context(socket.create_server(("127.0.0.1", 0), backlog=0))
        sockets.enter_context(socket.create_connection(server.getsockname()))
        yield server.getsockname()


def resolve_to(monkeypatch, *addresses):
    found = [(socket.AF_INET, socket.SOCK_STREAM, 0, "", address) for address in addresses]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)


@pytest.mark.thorough
def test_a_first_address_that_never_answers_is_passed_over(hub, dead_address, monkeypatch):
    resolve_to(monkeypatch, dead_address, hub.server_address)
    managing.download(NAME)
    assert is_available(NAME)


def test_a_host_that_never_answers_is_given_up(hub, dead_address, monkeypatch):
    monkeypatch.setattr(transfer, "CONNECT_SECONDS", 0.3)
    resolve_to(monkeypatch, dead_address, dead_address)
    with pytest.raises(ModelError, match="no answer"):
        managing.download(NAME)
