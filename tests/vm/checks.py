"""What is shown in the guest. Each stage starts from a freshly installed card."""

import math
import re
import time

from engine import controls
from tests.vm.guest import wait_until

KMS = "virtio-vga,xres=640,yres=480"
WIDE_KMS = "virtio-vga,xres=1280,yres=720"
SIXTEEN_BIT = "cirrus-vga"
RIM = (150, 112, 255)
STATE = "/var/lib/cabinet"

# Prints the ticks of the latest game that are on disk, and every control that one side used.
_SAVED_GAME = (
    "/opt/cabinet/venv/bin/python -c 'from pathlib import Path; from engine import replay; "
    f'from cabinet.records import reader; s = Path("{STATE}"); '
    "r = replay.decode(reader.load_replay(s, reader.list_replays(s)[0].game.id)); "
    "print(r.ticks, *{both[SIDE] for both in r.inputs()})'"
)


def passed(what):
    print(f"{time.strftime('%H:%M:%S')} ok: {what}", flush=True)


def reaches_attract(guest, output, picture):
    guest.expect(rf"event=display output={output}\b")
    guest.expect("event=scene name=attract")
    wait_until(lambda: guest.shell("systemctl is-active cabinet", None) == "active", "READY")
    return sees_a_picture(guest, picture)


def sees_a_picture(guest, name):
    def picture():
        screen = guest.look(name)
        return _has_colours(screen) and screen

    return wait_until(picture, f"a picture for {name}")


def _has_colours(screen):
    """A console has two colours, and a renderer that has failed in silence has one."""
    return len(screen.getcolors(1 << 24)) > 30


def pays(guest, credits, port="uart"):
    guest.insert_coin(port)
    guest.expect(rf"event=coin value=1 credits={credits}\b")


def starts_a_game(guest):
    guest.press("p1_start")
    guest.expect("event=scene name=select")
    guest.shell("sleep 1")  # Select is deaf to START at first.
    guest.press("p1_start")
    guest.expect("event=start game=stars mode=solo")
    guest.expect("event=scene name=play")


def saved_game(guest, player=1):
    return [int(word) for word in guest.shell(_SAVED_GAME.replace("SIDE", str(player - 1))).split()]


def plays_until_saved(guest, ticks, press=None, player=1):
    """Work the stick and a button until the saved game holds each. Returns its length."""

    def saved():
        (press or guest.press)(*(f"p{player}_{name}" for name in ("left", "a", "right")))
        length, *held = saved_game(guest, player)
        wanted = (controls.LEFT, controls.RIGHT, controls.A)
        return length >= ticks and all(any(h & bit for h in held) for bit in wanted) and length

    return wait_until(saved, "the presses to be in the saved game")


def plays_to_the_end(guest):
    with guest.holding("p1_down"):
        guest.expect("event=over player=1", patience=600)
    guest.expect("event=scene name=result")


def kiosk_owns_its_files(guest):
    assert guest.shell(f"find {STATE} ! -user cabinet -o ! -perm -u=w") == ""


def ran_cleanly(guest):
    assert not guest.has_logged("event=error|Traceback")
    assert guest.shell("systemctl --failed --no-legend --plain") == ""


def play(boot):
    with boot("play", KMS, speakers=True, timed=True) as guest:
        reaches_attract(guest, "kms", "kms-attract")
        assert "tty1" not in guest.shell("pgrep -a agetty", None)
        passed("attract on KMSDRM, with no input and no login prompt")

        wait_until(lambda: guest.has_logged("event=acceptor state=online"), "the acceptor")
        pays(guest, 1)
        starts_a_game(guest)
        plays_until_saved(guest, 300)
        sees_a_picture(guest, "kms-play")
        plays_to_the_end(guest)
        passed("a coin on the UART and presses through lgpio play a game to its result")

        assert guest.loudest_sound() > 1000
        passed("sound reaches the card through ALSA")

        report = guest.shell("sudo cabinet doctor")
        assert "the output is kms" in report and "its port opens" in report, report
        passed(f"cabinet doctor finds no failure:\n{report}")
        ran_cleanly(guest)

        guest.shell("systemctl kill --signal=STOP cabinet")
        guest.expect("cabinet.service: Watchdog timeout")
        reaches_attract(guest, "kms", "kms-after-watchdog")
        assert guest.audit()["plays"] == 1
        passed("the watchdog restarts a stopped process")

        guest.shell("systemctl stop cabinet")
        assert guest.shell("systemctl show --value -p ExecMainStatus cabinet") == "0"
        guest.shell("sudo cabinet settings set money.coins_per_credit 2 && sudo cabinet audit")
        guest.shell("systemctl start cabinet-metrics.timer cabinet-metrics.service")
        assert "starfall" in guest.shell("cat /var/lib/prometheus/node-exporter/cabinet.prom")
        kiosk_owns_its_files(guest)
        passed("SIGTERM gives status 0; sudo and the metrics timer leave the kiosk its files")

        guest.shell("gpasswd -d cabinet dialout")
        report = guest.shell("sudo cabinet doctor", status=1)
        guest.shell(re.search(r"sudo usermod .*", report)[0])
        guest.shell("sudo cabinet doctor")
        passed("the doctor finds a missing group, and its command mends that")


def usb(boot):
    with boot("usb", KMS) as guest:
        reaches_attract(guest, "kms", "usb-attract")
        guest.shell("sudo cabinet settings set payment.acceptor.port /dev/ttyUSB0 usb.enabled true")
        guest.expect("event=acceptor state=offline.*ttyUSB0")
        assert "there is no /dev/ttyUSB0" in guest.shell("sudo cabinet doctor", status=1)
        sees_a_picture(guest, "usb-acceptor-missing")
        for credits, adapter in enumerate(("first", "second"), 1):
            guest.plug_in_serial(adapter)
            guest.expect("event=acceptor state=online")
            pays(guest, credits, adapter)
            guest.qmp("device_del", id=adapter)
            guest.expect("event=acceptor state=offline")
        passed("a USB acceptor plugged in late, pulled and plugged in again takes coins")

        guest.qmp("device_add", driver="usb-kbd", id="encoder")
        guest.expect("event=usb state=plugged place=usb")
        for key in ("5", "9", "f2", "esc", "ctrl+alt+delete", "ctrl+alt+f2", "1"):
            guest.type_keys(key)
        guest.expect("event=scene name=select")
        assert guest.audit()["credits"] == 2
        assert guest.shell("cat /sys/class/tty/tty0/active") == "tty1"
        coin_key = "payment.usb.protocol usb payment.usb.key 'key 6'"
        guest.shell(f"sudo cabinet settings set usb.keyboard_credits true {coin_key}")

        def coin_key_counts():
            guest.type_keys("5")
            return guest.has_logged("event=coin value=1 credits=3")

        wait_until(coin_key_counts, "the coin key")
        assert guest.shell("systemctl show --value -p NRestarts cabinet") == "0"
        kiosk_owns_its_files(guest)
        ran_cleanly(guest)
        passed("a USB keyboard is a panel: 1 is START, 5 pays only when allowed, no key quits")


def monitor(boot):
    with boot("monitor", KMS, "video=Virtual-1:d", timed=True) as guest:
        guest.expect("event=display problem=.*no monitor")
        wait_until(lambda: guest.has_logged("event=acceptor state=online"), "the acceptor")
        pays(guest, 1)
        assert "switch the monitor on" in guest.shell("sudo cabinet doctor", status=1)
        time.sleep(100)  # Longer than the unit's TimeoutStartSec.
        assert guest.shell("systemctl is-active cabinet", None) == "activating"
        assert guest.shell("systemctl show --value -p NRestarts cabinet") == "0"
        guest.shell("echo detect > /sys/class/drm/card0-Virtual-1/status")
        guest.expect("event=display output=kms")
        guest.expect("event=scene")
        sees_a_picture(guest, "monitor-late")
        passed("with the monitor off it takes coins, outwaits the start time-out, then comes up")


def shapes(boot):
    with boot("shapes", WIDE_KMS) as guest:
        reaches_attract(guest, "kms", "wide-kms")
        _sees_it_whole(guest, "wide-kms", 4 / 3)
        passed("side art fills a wide mode on KMS")
        for output, rotate, shape in (("kms", 90, None), ("fbdev", 0, 4 / 3)):
            guest.shell(f"cabinet settings set display.output {output} display.rotate {rotate}")
            guest.expect(f"event=display output={output}")
            _sees_it_whole(guest, f"wide-{output}-{rotate}", shape)
        assert guest.shell("cat /sys/class/graphics/fb0/bits_per_pixel") == "32"
        guest.shell("cabinet settings set display.output auto")
        ran_cleanly(guest)
        passed("a wide mode is filled: KMS turned, and a 32-bit fb0 with side art")

    with boot("small", "virtio-vga,xres=480,yres=320") as guest:
        reaches_attract(guest, "kms", "small-kms")
        _sees_it_whole(guest, "small-kms", 4 / 3)
        passed("the whole picture on a panel smaller than the canvas")


def _sees_it_whole(guest, name, shape):
    """fb0 has no flip, so a dump can catch the first frame half written."""
    wait_until(lambda: _is_whole(sees_a_picture(guest, name), shape), f"{name} to fill the screen")


def _is_whole(screen, shape):
    """The screen is full. A picture of this shape is in its middle, inside the side art's rim."""

    def has_rim(edge):
        near = (screen.getpixel((x, screen.height // 2)) for x in range(edge - 6, edge + 6))
        return any(math.dist(pixel[:3], RIM) < 80 for pixel in near)

    if screen.getbbox() != (0, 0, *screen.size):
        return False
    if not shape:
        return True
    left = round((screen.width - screen.height * shape) / 2)
    middle = screen.crop((left + 6, 0, screen.width - left - 6, screen.height))
    return has_rim(left) and has_rim(screen.width - left) and _has_colours(middle)


def storage(boot):
    installer = "PIP_NO_INDEX=1 PIP_FIND_LINKS=/wheels /src/systemd/install"
    with boot("upgrade", SIXTEEN_BIT) as guest:
        guest.shell("cabinet settings set display.output fbdev game.difficulty 2")
        guest.shell("systemctl restart cabinet")
        reaches_attract(guest, "fbdev", "fb16-attract")
        assert guest.shell("cat /sys/class/graphics/fb0/bits_per_pixel") == "16"
        passed("attract on a 16-bit fb0")

        pays(guest, 1)
        fingerprint = f"cat {STATE}/cabinet.toml /boot/firmware/*.txt | md5sum"
        before = guest.shell(fingerprint)
        assert "is in use" in guest.shell(f"{installer} --data-partition /dev/vda", status=2)
        # Under emulation the kiosk would leave the installer next to no time.
        guest.shell("systemctl set-property --runtime cabinet CPUQuota=15%")
        guest.shell(f"rm {STATE}/new-install; {installer} --data-partition /dev/vdc", patience=1800)
        guest.shell("systemctl set-property --runtime cabinet CPUQuota=")
        guest.expect("Stopped cabinet.service")
        guest.expect("event=scene")
        assert guest.shell(fingerprint) == before
        assert guest.shell(f"findmnt -no SOURCE {STATE}") == "/dev/vdc"
        guest.shell(f"test ! -e {STATE}/new-install")
        pays(guest, 2)
        kiosk_owns_its_files(guest)
        passed("installing again keeps settings and records, and moves them to the partition")

        dropped = f"sed 's/^difficulty = 2/difficulty = 3/; s/$/\\r/' {STATE}/cabinet.toml"
        guest.shell(f"{dropped} > /boot/firmware/cabinet.toml")
        guest.shell("sed -i 's/vfat defaults/vfat ro/' /etc/fstab")
        # On a slow host, udev has not even started when the wait for the partition is over.
        guest.shell("sed -i 's/device-timeout=30s/device-timeout=90s/' /etc/fstab")
        guest.shut_down()

    read_only_root = "overlayroot=tmpfs:recurse=0"
    with boot("power-cut", SIXTEEN_BIT, read_only_root) as guest:
        guest.expect("event=scene name=(attract|title)")
        assert guest.shell("findmnt -no FSTYPE /") == "overlay"
        assert "difficulty = 3" in guest.shell("cabinet settings show")
        assert guest.shell("echo /boot/firmware/cabinet*") == "/boot/firmware/cabinet.toml.adopted"
        assert "persistent, with" in guest.shell("sudo cabinet doctor")
        passed("a cabinet.toml on the boot partition is adopted once, under a read-only root")

        starts_a_game(guest)
        saved_ticks = plays_until_saved(guest, 900)
        sees_a_picture(guest, "fb16-before-cut")
        pays(guest, 2)

    with boot("resume", SIXTEEN_BIT, read_only_root) as guest:
        guest.expect("event=scene name=resume")
        sees_a_picture(guest, "fb16-resume")
        guest.press("p1_start")
        guest.expect("event=scene name=play")
        sees_a_picture(guest, "fb16-resumed")
        assert saved_game(guest)[0] >= saved_ticks
        plays_to_the_end(guest)
        audit = guest.audit()
        figures = [audit[name] for name in ("coins", "credits", "plays", "credits_refunded")]
        assert figures == [3, 2, 1, 0], audit
        ran_cleanly(guest)
        passed("after a power cut in mid-game the credits are right and the game resumes")

    with boot("swallowed", SIXTEEN_BIT, "overlayroot=tmpfs") as guest:
        guest.expect("event=scene")
        assert "recurse=0" in guest.shell("sudo cabinet doctor", status=1)
        passed("the doctor notices an overlay that has swallowed the data partition")

    with boot("no-partition", KMS, disks=("root.img", "boot.img")) as guest:
        reaches_attract(guest, "kms", "partition-missing")
        assert "is not mounted" in guest.shell("sudo cabinet doctor", status=1)
        assert guest.shell(f"ls -A {STATE}") == ""
        passed("without its data partition the cabinet still comes up, and the doctor says why")

    with boot("uninstall", SIXTEEN_BIT) as guest:
        guest.expect("event=scene")
        guest.shell("mount -o remount,rw /boot/firmware && /src/systemd/install --uninstall")
        guest.shell("diff /boot/firmware/config.txt /src/tests/vm/pi_parts/config.txt")
        guest.shell("diff /boot/firmware/cmdline.txt /src/tests/vm/pi_parts/cmdline.txt")
        guest.shell("! pgrep -u cabinet && test ! -e /opt/cabinet && systemctl start getty@tty1")
        guest.shell(f"test -s {STATE}/records.db -a -s {STATE}/cabinet.toml")
        passed("--uninstall restores the boot files and the login prompt, and keeps the records")
