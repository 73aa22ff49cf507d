"""Checks of the acceptor and of the port that it is on."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from cabinet.doctor.findings import (
    READ_THE_LOG,
    Finding,
    Subject,
    ask,
    failed,
    fine,
    holders,
    skipped,
    warning,
)
from cabinet.hardware import machine
from cabinet.settings.checking import SERIAL_PROTOCOLS, needs_uart

_FREE_THE_UART = "sudo systemd/install && sudo reboot"
_PI_5_DEBUG_UART = "ttyAMA10"


def check_port(subject: Subject) -> Iterator[Finding]:
    acceptor = subject.settings.acceptor
    port = Path(acceptor.port)
    if acceptor.protocol not in SERIAL_PROTOCOLS:
        yield skipped(f'protocol "{acceptor.protocol}" needs none')
    elif not port.exists():
        yield failed(f"there is no {port}", _missing_port_cure(subject))
    else:
        yield from list(_port_faults(subject, port)) or [fine(f"{port} is the cabinet's alone")]
        if port.name.startswith(("ttyUSB", "ttyACM")):
            for link in machine.ROOT.glob("dev/serial/by-id/*"):
                if link.resolve() == port.resolve():
                    cure = subject.set_command(f"acceptor.port {shlex.quote(str(link))}")
                    yield warning(f"{port} may have another number after a boot", cure)


def _missing_port_cure(subject: Subject) -> str:
    from cabinet.coins.ports import serial_ports

    if needs_uart(subject.settings.acceptor) and machine.is_pi():
        return _FREE_THE_UART
    others = ", ".join(serial_ports()) or "none; check the cable"
    return f"{subject.set_command('acceptor.port PORT')}   # there are: {others}"


def _port_faults(subject: Subject, port: Path) -> Iterator[Finding]:
    name, user = port.resolve().name, subject.user.pw_name
    if not subject.may_write(port):
        yield failed(f"{user} may not open {port}", f"sudo usermod -aG dialout {user}")
    if name in machine.read("sys/class/tty/console/active").split():
        yield failed(f"the kernel's console writes into {port}", _FREE_THE_UART)
    if machine.is_pi() and name == "ttyS0" and subject.settings.acceptor.protocol == "dg600f":
        yield failed(f"{port} is the mini-UART, which has no parity", _FREE_THE_UART)
    if name == _PI_5_DEBUG_UART and port.name != name:
        yield failed(f"{port} is the debug socket, not pins 8 and 10", _FREE_THE_UART)
    for pid, program in holders(port).items():
        if program == "agetty":
            cure = f"sudo systemctl mask --now serial-getty@{name}"
            yield failed(f"a login prompt is running on {port}", cure)
        elif program != "cabinet" and not os.path.realpath(port).startswith("/dev/pts/"):
            yield failed(f"{program} has {port} open", f"sudo kill {pid}")
    if ask("systemctl", "is-active", "ModemManager") == "active":
        properties = ask("udevadm", "info", "--query=property", f"--name={port}")
        if "ID_MM_CANDIDATE=1" in properties and "ID_MM_DEVICE_IGNORE=1" not in properties:
            cure = "sudo systemctl mask --now ModemManager"
            yield warning(f"ModemManager may write into {port}", cure)


def check_acceptor(subject: Subject) -> Iterator[Finding]:
    from cabinet.coins.probe import probe

    acceptor = subject.settings.acceptor
    if acceptor.protocol == "none":
        yield _without_acceptor(subject)
        return
    cure = f"{subject.set_command('acceptor.protocol KIND acceptor.port PORT')}   # or its wiring"
    mixed = False
    if subject.running:  # A probe would take the kiosk's coins from the port.
        logged = subject.last_logged("acceptor")
        mixed = subject.last_logged("coin_values").get("mixed") == "True"
        if logged.get("state") == "online":
            yield fine(f"the kiosk has {acceptor.protocol} online")
        elif logged.get("problem"):
            yield failed(logged["problem"], cure)
        else:
            yield warning("the kiosk's log does not show it online", READ_THE_LOG)
    elif acceptor.protocol == "pulse":
        yield skipped("pulses show only in the service menu's coin test")
    else:
        status = probe(acceptor)
        mixed = status.mixed_values
        if status.in_use:
            yield skipped("another program, such as a kiosk, has its port")
        elif status.online:
            yield fine(status.identity or f"{acceptor.protocol}: the port opens")
        else:
            yield failed(status.problem, cure)
        if status.hint:
            yield warning(status.hint, cure)
    if mixed:
        cure = subject.set_command("acceptor.coin_value VALUE")
        yield warning("it takes several coins, and the smallest buys as much as the largest", cure)


def _without_acceptor(subject: Subject) -> Finding:
    settings = subject.settings
    if settings.money.free_play:
        return skipped("none is set, and play is free")
    if machine.has_desktop() or (settings.usb.enabled and settings.usb.keyboard_credits):
        return skipped("none is set; the keyboard's 5 is a coin")
    cure = f"{subject.set_command('acceptor.protocol dg600f')}   # or money.free_play true"
    return warning("none is set and play is not free, so nobody can pay", cure)
