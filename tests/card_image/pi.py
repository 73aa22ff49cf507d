"""One boot of QEMU's Pi 3, with hands on its UART, pins, monitor and plug.

QEMU has no Pi firmware, so this does the firmware's part: it takes U-Boot, the device tree, its
overlays and cmdline.txt from the card. All that the emulator adds is in the constants below.
"""

import base64
import contextlib
import functools
import json
import re
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path

from PIL import Image

from cabinet.settings.table import DEFAULTS
from tests.card_image.card import run

# A shell on U-Boot's UART, and the journal there too, by way of the kernel's log. That would
# also scroll over the screen, so the text console is taken off it.
WATCHING = (
    "console=ttyS1 systemd.debug_shell=ttyS1 ignore_loglevel printk.devkmsg=on fbcon=map:1"
    " systemd.journald.forward_to_kmsg=1 systemd.journald.max_level_kmsg=info"
)
# SDL unloads libdbus and then loads libudev at the same addresses, where QEMU may go on running
# pieces of the first that it has translated. A library that stays loaded cannot be mixed up so.
_KIOSK_UNIT = """[Service]
Environment=LD_PRELOAD=libdbus-1.so.3:libudev.so.1
WatchdogSec=200
TimeoutStartSec=600
"""
OPTIONS = [
    # Its watchdog fires at once, and it has no firmware to make sound and no usable USB.
    "systemd.watchdog_sec=0 module_blacklist=vchiq,dwc2",
    # It lacks that driver's registers, and faults on them where no memory lies beneath.
    "initcall_blacklist=bcm2835_power_driver_init",
    # It is slow.
    "systemd.default_timeout_start_sec=600 systemd.default_device_timeout_sec=600",
    "systemd.setenv=STARFALL_TRIAL_SECONDS=800",
    "systemd.set_credential_binary=systemd.unit-dropin.cabinet.service:"
    + base64.b64encode(_KIOSK_UNIT.encode()).decode(),
]
NO_GPU = "modprobe.blacklist=vc4,v3d"
# Its first picture may come after the 90 s at which a boot is reported as dark.
NO_HURRY = "systemd.setenv=STARFALL_REPORT_SECONDS=3600"
USUAL = f"{WATCHING} {NO_GPU} {NO_HURRY}"
# QEMU's machine for each tree. Its 3 A+ has the Zero 2's chip and memory.
PI_3, ZERO_2 = ("raspi3b", "bcm2837-rpi-3-b.dtb"), ("raspi3ap", "bcm2837-rpi-zero-2-w.dtb")

PATIENCE = 1500
DG600F_COIN = bytes([0xAA, 1, 0xAA ^ 1])
_SET_PINS, _CLEAR_PINS = 0x3F20001C, 0x3F200028
_MINI_UART_ON_THE_HEADER = 0x3F200004, 2 << 12 | 2 << 15  # ALT5 for GPIO 14 and 15.
_JOURNAL_LINE = re.compile(r"\[ *\d+\.\d+\] [^\n]*\n")


class Pi:
    """Leaving the `with` block pulls the plug. A restart ends the emulator."""

    def __init__(self, card, results, name, options=USUAL, model=PI_3, write_log=None):
        self._results = results
        self._folder = tempfile.TemporaryDirectory()  # A socket's path must be short.
        self._here = Path(self._folder.name)
        self._console, self._uart = results / f"{name}.log", results / f"{name}-uart.log"
        self._links, self._read_up_to, self._has_shell = {}, 0, False
        tree = card.copy_from_boot(model[1], self._here)
        config = card.copy_from_boot("config.txt", self._here).read_text()
        self._enables_uart = "enable_uart=1" in config.splitlines()
        for overlay in re.findall(r"(?m)^dtoverlay=(\S+)", config):
            file = card.copy_from_boot(f"overlays/{overlay}.dtbo", self._here)
            run("fdtoverlay", "-i", tree, "-o", tree, file)
        cmdline = card.copy_from_boot("cmdline.txt", self._here).read_text().strip()
        command = ["qemu-system-aarch64", "-M", model[0], "-no-reboot", "-S"]
        command += ["-accel", "tcg,thread=single"]  # Or idle cores spin on the host's time.
        command += ["-display", "none", "-nic", "none", "-dtb", tree]
        command += ["-kernel", card.copy_from_boot("u-boot.bin", self._here)]
        command += ["-append", " ".join([*OPTIONS, options, cmdline])]
        command += ["-drive", f"if=sd,cache=unsafe,{_drive(card.path, write_log)}"]
        for link, log in ("uart", self._uart), ("shell", self._console):
            log.write_text("")
            place = f"path={self._here / link},server=on,wait=off,logfile={log}"
            command += ["-chardev", f"socket,id={link},{place}", "-serial", f"chardev:{link}"]
        for flag, link in ("-qmp", "monitor"), ("-qtest", "pins"):
            command += [flag, f"unix:{self._here / link},server=on,wait=off"]
        self._qemu = subprocess.Popen([*command, "-qtest-log", "none"], stdin=subprocess.DEVNULL)

    def __enter__(self):
        try:
            self._monitor = self._link("monitor").makefile("rw")
            self._pins = self._link("pins").makefile("rw")
            for name in "uart", "shell":  # What they say is read from their logs.
                threading.Thread(target=_drain, args=[self._link(name)], daemon=True).start()
            self._qmp("qmp_capabilities")
            self._write_register(_SET_PINS, 0x0FFFFFFF)  # QEMU has no pull-ups.
            if self._enables_uart:  # Without this, U-Boot turns to the PL011.
                self._write_register(*_MINI_UART_ON_THE_HEADER)
            self._switched_on = time.monotonic()
            self._qmp("cont")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._qemu.kill()
        self._qemu.wait()
        for link in self._links.values():
            link.close()
        self._folder.cleanup()

    def wait_until(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while True:
            had_stopped = self._qemu.poll() is not None
            if result := condition():
                return result
            if "Fatal Python error" in self.journal:
                time.sleep(10)  # For the rest of the traceback.
                raise AssertionError(f"the kiosk crashed; see {self._console}")
            assert not had_stopped, f"the Pi restarted before {what}; see {self._console}"
            assert time.monotonic() < deadline, f"gave up waiting for {what}; see {self._console}"
            time.sleep(0.2)

    def wait_for_restart(self):
        self._qemu.wait(PATIENCE)

    def wait_for_kernel(self):
        """Returns the seconds that U-Boot took."""
        self.wait_until(lambda: "Starting kernel" in self.journal, "the kernel")
        return time.monotonic() - self._switched_on

    @property
    def journal(self):
        return self._console.read_text(errors="replace")

    @property
    def sent_to_acceptor(self):
        return self._uart.read_bytes()

    def expect(self, pattern):
        """Wait for a line of the journal, later than the one last waited for."""
        search = re.compile(pattern).search
        match = self.wait_until(lambda: search(self.journal, self._read_up_to), pattern)
        self._read_up_to = match.end()
        return match

    def has_logged(self, pattern):
        """Wait for a line from any time in this boot."""
        return self.wait_until(lambda: re.search(pattern, self.journal), pattern)

    def _log_in(self):
        if not self._has_shell:
            self.has_logged("root@starfall")
            self._has_shell = True
            self.shell("stty -echo; bind 'set enable-bracketed-paste off'; PS1= PS2=")
            self.shell("export TERM=dumb PAGER=cat SYSTEMD_COLORS=0")

    def shell(self, command, status=0):
        """Run one line as root, insist on its exit status, and return what it printed."""
        self._log_in()
        start = len(self.journal)
        self.type(f'echo "<<"BEGIN; {command}; echo "<<"END $?">>"')
        answer = re.compile(r"<<BEGIN(.*)<<END (\d+)>>", re.DOTALL)
        match = self.wait_until(
            lambda: answer.search(_JOURNAL_LINE.sub("", self.journal[start:])), f"`{command}`"
        )
        output = match[1].strip()
        assert status in (None, int(match[2])), f"`{command}` gave {match[2]}:\n{output}"
        return output

    def type(self, line):
        self._log_in()
        self._link("shell").sendall(line.encode() + b"\n")

    def audit(self):
        return json.loads(self.shell("cabinet audit --json"))

    def send(self, content, link="uart"):
        self._link(link).sendall(content)

    def send_coin(self):
        self.send(DG600F_COIN)

    def insert_coin(self):
        self.send_coin()
        self.expect("event=coin ")

    def press_until(self, switch, pattern, patience=3):
        search = re.compile(pattern).search
        found = self.tap_until(
            switch, lambda: search(self.journal, self._read_up_to), pattern, 0.5, patience
        )
        self._read_up_to = found.end()

    def tap_until(self, switch, condition, what, held, patience):
        """The kiosk may miss a tap, or take seconds to show it. Where a second tap would do harm,
        give it the patience to outwait that."""
        mask = 1 << DEFAULTS.get(f"pins.{switch}")

        def tap():
            self._write_register(_CLEAR_PINS, mask)
            time.sleep(held)
            self._write_register(_SET_PINS, mask)
            time.sleep(3)
            deadline = time.monotonic() + patience - 3
            while not (result := condition()) and time.monotonic() < deadline:
                time.sleep(1)
            return result

        return self.wait_until(tap, what)

    def look(self, name):
        """Save what is on the monitor, and return it."""
        self._qmp("screendump", filename=str(self._here / "screen.ppm"))
        with Image.open(self._here / "screen.ppm") as picture:
            # QEMU takes the pixel order that U-Boot asks for to mean the other one.
            seen = Image.merge("RGB", picture.split()[::-1])
        seen.save(self._results / f"{name}.png")
        return seen

    def _link(self, name):
        if name not in self._links:
            link = self._links[name] = socket.socket(socket.AF_UNIX)
            self.wait_until(lambda: link.connect_ex(str(self._here / name)) == 0, "QEMU started")
        return self._links[name]

    def read_register(self, address):
        print(f"readl {address:#x}", file=self._pins, flush=True)
        return int(self._pins.readline().removeprefix("OK "), 16)

    def _write_register(self, address, value):
        print(f"writel {address:#x} {value:#x}", file=self._pins, flush=True)
        assert self._pins.readline().startswith("OK")

    def _qmp(self, command, /, **arguments):
        print(json.dumps({"execute": command, "arguments": arguments}), file=self._monitor)
        self._monitor.flush()
        for answer in map(json.loads, self._monitor):
            assert "error" not in answer, answer
            if "return" in answer:
                return answer["return"]
        raise AssertionError("QEMU has stopped")


def _drain(link):
    with contextlib.suppress(OSError):
        while link.recv(65536):
            pass


def _drive(card, write_log):
    file = f"file.driver=file,file.filename={card},file.aio={_quick_io()}"
    if not write_log:
        return f"driver=raw,{file}"
    write_log.write_bytes(b"")
    return f"driver=blklogwrites,{file},log.driver=file,log.filename={write_log}"


@functools.cache
def _quick_io():
    """The card is read a sector at a time, four times faster by io_uring where that is allowed."""
    drive = f"file={__file__},format=raw,if=none,readonly=on,aio=io_uring"
    command = ["qemu-system-aarch64", "-M", "none", "-display", "none", "-monitor", "stdio"]
    tried = subprocess.run([*command, "-drive", drive], input=b"quit\n", capture_output=True)
    return "threads" if tried.returncode else "io_uring"
