import contextlib
import os
import socket
from types import SimpleNamespace

import pytest

from cabinet.hardware.watchdog import Watchdog


@pytest.fixture
def systemd(monkeypatch):
    name = f"starfall-test-{os.urandom(8).hex()}"
    monkeypatch.setenv("NOTIFY_SOCKET", "@" + name)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind("\0" + name)
        listener.setblocking(False)
        yield listener


def heard(listener):
    messages = []
    with contextlib.suppress(BlockingIOError):
        while True:
            messages.append(listener.recv(999).decode())
    return messages


def test_feeding_each_frame_sends_once_a_second(systemd):
    clock = SimpleNamespace(now=0.0)
    watchdog = Watchdog(lambda: clock.now)
    for frame in range(150):
        clock.now = frame / 60
        watchdog.ready()
        watchdog.feed()
    watchdog.stopping()
    assert heard(systemd) == ["READY=1", *["WATCHDOG=1"] * 3, "STOPPING=1"]


def test_waiting_for_a_monitor_puts_off_the_start_time_out(systemd):
    watchdog = Watchdog()
    watchdog.status("no monitor\nREADY=1")
    watchdog.status("no monitor\nREADY=1")
    watchdog.feed()
    assert heard(systemd) == ["STATUS=no monitor READY=1", "EXTEND_TIMEOUT_USEC=60000000"]


def test_ready_that_met_a_full_queue_is_sent_with_a_later_feed(systemd):
    watchdog = Watchdog()
    for number in range(2000):
        watchdog.status(str(number))
    watchdog.ready()
    assert "READY=1" not in heard(systemd)
    watchdog.feed()
    assert heard(systemd) == ["READY=1", "WATCHDOG=1"]
