from pathlib import Path

import pytest

from cabinet.hardware import machine


def test_a_bare_machine_has_nothing_and_raises_nothing(box):
    assert not machine.is_pi()
    assert not machine.has_screen()
    assert not machine.under_voltage()
    assert machine.temperature() is None


def test_a_pi_with_its_monitor_off_has_a_screen_and_is_no_desktop(box):
    box.become_a_pi()
    box.socket(1, "HDMI-A-1", "disconnected")
    box.socket(1, "Writeback-1", "unknown")
    assert machine.is_pi()
    assert machine.has_screen()
    assert not machine.has_desktop()
    assert machine.connectors() == [(1, "HDMI-A-1", "disconnected")]


def test_health_comes_from_the_pis_own_sensors(box):
    box.write("sys/class/thermal/thermal_zone0/temp", "61500\n")
    box.write("sys/class/hwmon/hwmon0/name", "other\n")
    box.write("sys/class/hwmon/hwmon0/in0_lcrit_alarm", "1\n")
    box.write("sys/class/hwmon/hwmon1/name", "rpi_volt\n")
    assert machine.temperature() == 61.5
    assert not machine.under_voltage()
    box.write("sys/class/hwmon/hwmon1/in0_lcrit_alarm", "1\n")
    assert machine.under_voltage()


@pytest.mark.parametrize(
    ("mounts", "persistent"),
    [
        (["/ ext4"], True),
        (["/ overlay"], False),
        (["/ overlay", r"/srv/my\040data ext4"], True),
        (["/ overlay", "/srv/my ext4"], False),
        (["/ ext4", r"/srv/my\040data ext4", r"/srv/my\040data overlay"], False),
        (["/srv tmpfs", "/ ext4"], False),
    ],
)
def test_the_nearest_mount_decides_whether_state_persists(box, mounts, persistent):
    box.write("proc/self/mounts", "".join(f"source {mount} rw 0 0\n" for mount in mounts))
    assert machine.state_is_persistent(Path("/srv/my data/cabinet")) is persistent
