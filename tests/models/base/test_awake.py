import shutil
import subprocess
from contextlib import contextmanager
from queue import Queue
from types import SimpleNamespace

import pytest

from stillvoice_models.base import awake

CONFIGURATION = """<busconfig><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


@pytest.fixture
def desktop(tmp_path, monkeypatch):
    """A private session bus, on which the test plays the desktop's power manager."""
    blocking = pytest.importorskip("jeepney.io.blocking")
    if not shutil.which("dbus-daemon"):
        pytest.skip("D-Bus is not installed.")
    (tmp_path / "bus.conf").write_text(CONFIGURATION)
    command = ["dbus-daemon", f"--config-file={tmp_path / 'bus.conf'}", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bus:
        try:
            monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.stdout.readline().strip())
            with blocking.open_dbus_connection() as connection:
                connection.bus_proxy.RequestName("org.gnome.SessionManager")
                yield connection
        finally:
            bus.terminate()


def answer(desktop, *reply):
    """The name of the next call."""
    from jeepney import HeaderFields, MessageType, new_method_return

    while (call := desktop.receive(timeout=60)).header.message_type != MessageType.method_call:
        pass
    desktop.send(new_method_return(call, *reply))
    return call.header.fields[HeaderFields.member]


@pytest.mark.thorough
def test_the_desktop_is_asked_not_to_sleep_until_the_work_ends(desktop):
    with awake.staying_awake():
        assert answer(desktop, "u", (7,)) == "Inhibit"
    assert answer(desktop) == "Uninhibit"


def test_with_modern_standby_the_screen_stays_on_for_as_long_as_the_cable_is_out(monkeypatch):
    def mode(name):
        @contextmanager
        def held(on_fail):
            requests.put(f"+{name}")
            yield
            requests.put(f"-{name}")

        return held

    def following(count):
        return [requests.get(timeout=60) for _ in range(count)]

    requests, battery = Queue(), SimpleNamespace(power_plugged=True)
    monkeypatch.setattr("wakepy.keep.running", mode("system"))
    monkeypatch.setattr("wakepy.keep.presenting", mode("screen"))
    monkeypatch.setattr("psutil.sensors_battery", lambda: battery)
    monkeypatch.setattr(awake, "_has_modern_standby", lambda: True)
    monkeypatch.setattr(awake, "_AFTER_SECONDS", 0)
    monkeypatch.setattr(awake, "_LOOK_SECONDS", 0.001)
    with awake.staying_awake():
        assert following(1) == ["+system"]
        for plugged, request in (False, "+screen"), (True, "-screen"), (False, "+screen"):
            battery.power_plugged = plugged
            assert following(1) == [request]
    assert following(2) == ["-screen", "-system"]


@pytest.mark.parametrize(("modern", "battery"), [(False, SimpleNamespace(power_plugged=False)), (True, None)])
def test_other_computers_may_turn_their_screens_off(monkeypatch, modern, battery):
    monkeypatch.setattr("psutil.sensors_battery", lambda: battery)
    monkeypatch.setattr(awake, "_has_modern_standby", lambda: modern)
    assert not awake._needs_screen()
