"""One boot of the card under qemu, with hands on its ports, pins, monitor and plug."""

import contextlib
import json
import re
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from PIL import Image

from cabinet.settings.table import DEFAULTS
from tests.vm.card import DISKS

PATIENCE = 600  # Seconds. Software emulation on a busy machine is very slow.
# Each spares the emulator work that proves nothing here.
_QUICKER = "mitigations=off init_on_alloc=0 cryptomgr.notests audit=0 apparmor=0"
_LIFT_TIME_LIMITS = (
    "d=/run/systemd/system/cabinet.service.d; mkdir -p $d; "
    r"printf '[Service]\nTimeoutSec=600\nWatchdogSec=600\n' > $d/slow.conf; systemctl daemon-reload"
)
# A finger is not slowed by a busy machine: this shell goes first, and `nap` starts no program.
_STEADY_HAND = "chrt -Rfp 10 $$; exec 9<> <(:); nap() { read -u 9 -t $1 || true; }"
DG600F_COIN = bytes([0xAA, 1, 0xAA ^ 1])


def wait_until(condition, what, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.3)
    return result


def _pull_file(switch):
    return f"/run/header/sim_gpio{DEFAULTS.get(f'pins.{switch}')}/pull"


class Guest:
    """Leaving the `with` block pulls the plug."""

    def __init__(
        self, card, results, name, video, boot_options="", disks=DISKS, speakers=False, timed=False
    ):
        """Only a `timed` boot keeps the kiosk's time limits, which a busy host would trip."""
        self._timed = timed
        self._results = results
        self._journal = results / f"{name}.log"
        self._journal.write_text("")
        self._read_up_to = 0
        self._sockets = tempfile.TemporaryDirectory()  # A socket's path must be short.
        self._links = {}
        options = f"{(card / 'cmdline.txt').read_text().strip()} systemd.debug_shell=ttyS2"
        command = ["qemu-system-x86_64", "-accel", "tcg", "-cpu", "Nehalem"]
        command += ["-smp", "2", "-m", "1536", "-nic", "none"]
        command += ["-display", "none", "-vga", "none", "-device", video, "-device", "qemu-xhci"]
        command += ["-kernel", card / "kernel", "-initrd", card / "initrd"]
        command += ["-append", f"{options} {_QUICKER} {boot_options}"]
        self.head = {}  # Which of a card's sockets to look at, if not the first.
        self._sounds = {output: results / f"{name}-{output}.wav" for output in ("speakers", "usb")}
        if speakers:
            for output, path in self._sounds.items():
                command += ["-audiodev", f"wav,id={output},path={path}"]
            command += ["-device", "intel-hda", "-device", "hda-output,audiodev=speakers"]
        for disk in disks:
            # Only qemu is ever killed, so the host's own disk need not be waited for.
            command += ["-drive", f"file={card / disk},format=raw,if=virtio,cache=unsafe"]
        command += ["-serial", f"file:{self._journal}"]
        for flag, link in (("-serial", "uart"), ("-serial", "shell"), ("-qmp", "monitor")):
            command += [flag, f"unix:{self._sockets.name}/{link},server=on,wait=off"]
        self._qemu = subprocess.Popen(command, stdin=subprocess.DEVNULL)

    def __enter__(self):
        try:
            self._monitor = self._link("monitor").makefile("rw")
            self.qmp("qmp_capabilities")
            self._link("uart")
            self._link("shell")
            self.expect("Reached target basic.target")
            self._read_up_to = 0
            self.shell("stty -echo; bind 'set enable-bracketed-paste off'; PS1= PS2=")
            self.shell("export TERM=dumb PAGER=cat")
            # An emulated kiosk wants every cycle, and would make each command take minutes.
            self.shell("systemctl set-property --runtime debug-shell CPUWeight=600")
            self.shell(_STEADY_HAND)
            if not self._timed:
                self.shell(_LIFT_TIME_LIMITS)
        except BaseException:
            self.__exit__(None)
            raise
        return self

    def __exit__(self, *_):
        self._qemu.kill()
        self._qemu.wait()
        for link in self._links.values():
            link.close()
        self._sockets.cleanup()

    def _link(self, name):
        if name not in self._links:
            link = self._links[name] = socket.socket(socket.AF_UNIX)
            path = f"{self._sockets.name}/{name}"
            wait_until(lambda: link.connect_ex(path) == 0, f"qemu's {name} socket", 30)
        return self._links[name]

    def qmp(self, command, /, **arguments):
        print(json.dumps({"execute": command, "arguments": arguments}), file=self._monitor)
        self._monitor.flush()
        for answer in map(json.loads, self._monitor):
            assert "error" not in answer, answer
            if "return" in answer:
                return
        raise AssertionError("qemu has stopped")

    def shell(self, command, status=0, patience=PATIENCE):
        """Run one line as root, insist on its exit status, and return what it printed."""
        link = self._link("shell")
        link.settimeout(patience)
        link.sendall(f'echo "<<"BEGIN; {command}; echo "<<"END $?">>"\n'.encode())
        heard = b""
        while not (match := re.search(rb"<<BEGIN(.*)<<END (\d+)>>", heard, re.DOTALL)):
            heard += (more := link.recv(4096))
            assert more, "qemu has stopped"
        output = match[1].decode(errors="replace").replace("\r", "").strip()
        assert status in (None, int(match[2])), f"`{command}` gave {int(match[2])}:\n{output}"
        return output

    def shut_down(self):
        self._link("shell").sendall(b"systemctl poweroff\n")
        self._qemu.wait(PATIENCE)

    @property
    def journal(self):
        return self._journal.read_text(errors="replace")

    def expect(self, pattern, patience=PATIENCE):
        """Wait for a line of the journal, later than the one last waited for."""
        search = re.compile(pattern).search
        match = wait_until(
            lambda: search(self.journal, self._read_up_to),
            f"{pattern} in {self._journal}",
            patience,
        )
        self._read_up_to = match.end()
        return match

    def has_logged(self, pattern):
        """Whether it has, at any time in this boot."""
        return re.search(pattern, self.journal)

    def audit(self):
        return json.loads(self.shell("cabinet audit --json"))

    def insert_coin(self, port="uart"):
        self._link(port).sendall(DG600F_COIN)

    def press(self, *switches):
        for switch in switches:
            pull = _pull_file(switch)
            self.shell(f"echo pull-down > {pull}; nap 0.15; echo pull-up > {pull}; nap 0.2")

    @contextlib.contextmanager
    def holding(self, switch):
        self.shell(f"echo pull-down > {_pull_file(switch)}")
        yield
        self.shell(f"echo pull-up > {_pull_file(switch)}")

    def type_keys(self, chord):
        self.qmp("send-key", keys=[{"type": "qcode", "data": key} for key in chord.split("+")])
        time.sleep(0.5)

    def plug_in_serial(self, name):
        address = {"type": "unix", "data": {"path": f"{self._sockets.name}/{name}"}}
        backend = {"type": "socket", "data": {"addr": address, "server": True, "wait": False}}
        self.qmp("chardev-add", id=name, backend=backend)
        self._link(name)
        self.qmp("device_add", driver="usb-serial", id=name, chardev=name, serial="ACCEPTOR")

    def loudest_sound(self, output="speakers"):
        """Of 32767. The recording is unfinished, so its header is skipped, not read."""
        samples = self._sounds[output].read_bytes()[44:]
        return max(memoryview(samples[: len(samples) // 2 * 2]).cast("h"), default=0)

    def forget_sound(self, output):
        self._sounds[output].write_bytes(b"")

    def look(self, name):
        """Save what is on the monitor, and return it."""
        dump = Path(self._sockets.name, "screen.ppm")
        self.qmp("screendump", filename=str(dump), **self.head)
        with Image.open(dump) as picture:
            picture.save(self._results / f"{name}.png")
            return picture.copy()
