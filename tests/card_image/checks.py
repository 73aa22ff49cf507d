"""The life of one card, from its first boot through good and bad updates. Each stage goes on
from the card that the one before it left."""

import re
import time
from statistics import median

from image.card.state import COPIES, BootState
from tests.card_image import board, bundles, cuts, update_page
from tests.card_image.card import SIZE, run
from tests.card_image.pi import NO_GPU, USUAL

_TIMED_BOOTS = 5
_AT = r"\[ *([\d.]+)\] [^\n]*"  # The start of a journal line, with its time.
# What the UPDATE page has run for it, without the minutes that working the page takes.
_INSTALL = (
    "/opt/cabinet/venv/bin/python -uc 'import sys, pathlib; "
    "from cabinet.operator.maintenance import updates; "
    'updates.install(pathlib.Path(sys.argv[1]), lambda done: print("done", done))\' '
)
_MOUNT = (
    "/opt/cabinet/venv/bin/python -c 'import sys, pathlib; "
    "from cabinet.operator.maintenance.mounting import Volume, _mount; "
    '_mount(Volume(*sys.argv[1:], False), pathlib.Path("/run/stick"), False)\' '
)


def passed(what):
    print(f"{time.strftime('%H:%M:%S')} ok: {what}", flush=True)


def lit_share(screen):
    black = next((n for n, colour in screen.getcolors(1 << 24) if colour == (0, 0, 0)), 0)
    return 1 - black / (screen.width * screen.height)


def shows_scene(pi, scenes, picture):
    """Returns the seconds from the kernel's start."""
    line = pi.expect(rf"{_AT}event=scene name=(?:{scenes})\b")
    pi.wait_until(lambda: lit_share(pi.look(picture)) > 0.5, f"a picture for {picture}")
    return float(line[1])


def runs_slot(pi, slot, purpose=""):
    pi.wait_for_kernel()
    chosen = re.findall(r"Starfall: slot (\w) ?(\S*)", pi.journal)[-1]
    assert chosen == (slot, purpose and f"starfall.{purpose}"), chosen


def has_takings(pi, money):
    assert (found := pi.audit()["money"]) == money, found


def ran_cleanly(pi):
    assert not re.search("event=error|Traceback", pi.journal)
    assert (failed := pi.shell("systemctl --failed --no-legend --plain")) == "", failed


def put_on_stick(pi, file_system, files):
    """A volume in memory, mounted as the USB STICK page would mount it."""
    names = " ".join(f"/data/{file.name}" for file in files)
    pi.shell(f"truncate -s 64M /tmp/stick && mkfs.{file_system} /tmp/stick && mkdir /run/stick")
    pi.shell(f"mount -o loop /tmp/stick /run/stick && cp {names} /run/stick && umount /run/stick")
    pi.shell(f"{_MOUNT} $(losetup --find --show /tmp/stick) {file_system}")


def install(pi, path):
    # The kiosk would take half of the emulator's time. The interrupted update runs beside it.
    pi.shell("systemctl stop cabinet")
    steps = list(map(int, re.findall(r"done (\d+)", pi.shell(_INSTALL + path))))
    assert steps == sorted(steps) and steps[-1] == 100, steps


def restart(pi):
    pi.type("systemctl reboot")
    pi.wait_for_restart()


def report_now(pi):
    """What the cabinet does 90 s into a boot, without the wait."""
    pi.shell("systemctl stop cabinet-report; STARFALL_REPORT_SECONDS=0 /opt/cabinet/report")


def kept_report(bench, name):
    report = bench.card.boot_text("boot-report.txt")
    (bench.results / f"{name}-report.txt").write_text(report)
    return report


def first_boot(bench):
    card = bench.card
    card.flash(bench.image)
    board.has_released_trees(card, bench.scratch)
    write_log = bench.scratch / "writes"
    with bench.boot("growing", NO_GPU, write_log=write_log) as pi:
        board.u_boot_keeps_to_the_firmwares_uart(pi)
        passed("on the released trees, U-Boot sends nothing on a UART that has no divisor")

        def noise():
            pi.send(b"\x03\r x\x1b" + bytes(range(0, 256, 23)), "shell")
            return "Starting kernel" in pi.journal

        pi.wait_until(noise, "the kernel")
        passed("bytes on the acceptor's pin do not stop U-Boot")

        def splash():
            return 0.01 < lit_share(pi.look("splash")) < 0.1

        pi.wait_until(splash, "the boot picture")
        pi.wait_until(lambda: card.partition(4)[1] == SIZE, "the partition to grow")
        screen = pi.look("splash")
        screen.paste((0, 0, 0), (170, 188, 470, 292))
        assert lit_share(screen) == 0
        passed("the boot shows a picture, and nothing else")
        pi.wait_until(lambda: lit_share(pi.look("first-attract")) > 0.5, "attract")

    card.flash(bench.image)
    writes = list(cuts.read_log(write_log))
    tried = cuts.mend_after_each(card, writes, bench.scratch)
    hard = [made for made, forced in tried.items() if forced]
    passed(f"the data partition is whole after each of {len(tried)} cuts; {len(hard)} are hard")
    for place, content in writes[: hard[-1]]:
        card.write(place, content)
    with bench.boot("grown") as pi:
        pi.has_logged("Checking all of /dev/mmcblk0p4")
        pi.has_logged("Finished cabinet-grow")
        assert card.partition(4)[1] == SIZE
        room = int(pi.shell("sync; df --output=size -B1 /data").split()[-1])
        assert room > 0.95 * (SIZE - card.partition(4)[0]), room
        pi.has_logged("event=scene name=attract")
        report_now(pi)
    card.check_data()
    passed("the data partition fills the card, after a hard cut as it grows")
    report = kept_report(bench, "first-boot")
    for words in "went well", "Raspberry Pi 3", "IMAGE_VERSION=", "name=attract", "Failures: 0":
        assert words in report, words
    passed("the first whole boot leaves a report")


def power_on(bench):
    """A shell counts as ready when Pi OS would offer its login: all is up, but for the kiosk.

    One boot's time moves by a tenth with the host's load, so the two kinds take turns.
    """
    without_kiosk = " ".join(f"systemd.mask=cabinet{unit}.service" for unit in ("", "-link"))
    to_shell, to_attract = [], []
    for _ in range(_TIMED_BOOTS):
        with bench.boot("bare-shell", f"{USUAL} {without_kiosk}") as pi:
            u_boot = pi.wait_for_kernel()
            to_shell.append(u_boot + float(pi.expect(_AT + "Reached target multi-user")[1]))
        with bench.boot("power-on") as pi:
            to_attract.append(pi.wait_for_kernel() + shows_scene(pi, "attract", "attract"))
    for goal, times in ("a bare shell", to_shell), ("attract", to_attract):
        print(f"Seconds to {goal}:", *(f"{seconds:.1f}" for seconds in times))
    print(f"The medians' ratio is {median(to_attract) / median(to_shell):.2f}.", flush=True)


def play(bench):
    boot_partition = bench.card.boot_checksum()
    with bench.boot("play") as pi:
        shows_scene(pi, "attract", "attract")
        passed("attract, with no input")
        assert pi.shell("findmnt -no FSTYPE,VFS-OPTIONS /").split()[0] == "squashfs"
        assert pi.shell("findmnt -no VFS-OPTIONS /boot/firmware").startswith("ro")
        assert pi.shell("ss -H -tuln; pgrep -l 'getty|login|sshd|network'", None) == ""
        assert pi.shell(r"grep -v -E '^[^:]+:[*!]' /etc/shadow", 1) == ""
        passed("the root is read-only, with no login, password or open port")

        pi.has_logged("event=acceptor state=online")
        board.acceptor_has_the_header(pi)
        board.has_defaults(pi)
        passed("the acceptor has the PL011, at its speed; I2C is off its pins; composite is off")
        assert "Failures: 0" in pi.shell("cabinet doctor")
        report_now(pi)
        assert bench.card.boot_checksum() == boot_partition
        passed("an ordinary boot writes nothing to the boot partition")
        ran_cleanly(pi)
        pi.insert_coin()
        pi.press_until("p1_start", "event=scene name=select")
        pi.press_until("p1_start", "event=start ")
        shows_scene(pi, "play", "play")
        passed("a coin on the UART and presses on GPIO start a game")
        pi.insert_coin()
        pi.insert_coin()
        pi.look("play")
        # The power is cut at once, since a game that nobody steers is soon over.
        assert not re.search("event=over|event=error|Traceback", pi.journal)


def power_cut(bench):
    card, folder = bench.card, bench.scratch
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / "key")
    card.copy_to_data(folder / "key")
    card.copy_to_boot("SSH.txt", (folder / "key.pub").read_text().encode("utf-16"))
    card.copy_to_boot("wifi.txt", b"name = The Red Lion\r\npassword = short\r\ncountry = GB\r\n")
    card.copy_to_boot("cabinet-changes.toml", b"[sound]\nvolume = 3\n")
    with bench.boot("power-cut") as pi:
        shows_scene(pi, "resume", "resume")
        pi.press_until("p1_start", "event=scene name=play")
        audit = pi.audit()
        assert (audit["money"], audit["credits"]) == (3, 2), audit
        passed("after a power cut the game and two credits return")

        pi.has_logged("Server listening on")
        login = "ssh -q -i /data/key -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null"
        assert pi.shell(f"chmod 600 /data/key; {login} -n 127.0.0.1 id -un") == "root"
        assert "(publickey)" in pi.shell("ssh -n -o BatchMode=yes -o StrictHostKeyChecking=no"
            " -o UserKnownHostsFile=/dev/null 127.0.0.1 true", 255)  # fmt: skip
        assert set(re.findall(r":(\d+) ", pi.shell("ss -H -tuln"))) == {"22"}
        assert "8 to 63" in pi.shell("cat /boot/firmware/wifi.error.txt")
        pi.shell("grep 'volume = 3' /var/lib/cabinet/cabinet.toml")
        ran_cleanly(pi)
        passed("files on the boot partition change a setting, open SSH to one key, or are refused")

        pi.shell("cabinet settings set link.broker mqtt://127.0.0.1:1883")
        pi.has_logged("event=link state=offline")
        pi.shell("cabinet settings set link.broker '' && sync")
        passed("setting a broker starts the link, in its sandbox")
    for name in "SSH.txt", "wifi.txt", "wifi.error.txt":
        card.delete_from_boot(name)


def interrupted_update(bench):
    card = bench.card
    refused = bundles.refused(bench.scratch, bench.keys)
    long = bundles.small(bench.scratch, "long", bench.keys, mebibytes=32)
    card.copy_to_data(long, *refused)
    with bench.boot("interrupted-update") as pi:
        shows_scene(pi, "resume|title|attract", "before-update")
        pi.shell("rm /var/lib/cabinet/new-install && sync")  # Or TEST would open set-up.
        put_on_stick(pi, "vfat", refused)
        for bundle, cause in refused.items():
            said = pi.shell(f"{_INSTALL}/run/stick/{bundle.name}", 1).splitlines()[-1]
            assert f"{bundle.name} is refused" in said and cause in said, said
        assert card.boot_state == BootState("A")
        passed("updates that are unsigned, damaged, a stranger's or another product's are refused")
        pi.type(f"{_INSTALL}/data/{long.name}")
        partway = card.partition(3)[0] + (4 << 20)
        pi.wait_until(lambda: any(card.read(partway, 512)), "the update to be partly written")
    assert card.boot_state == BootState("A")


def good_update(bench):
    card = bench.card
    update_page.prepare_stick(card, bench.scratch, bench.update)
    with bench.boot("good-update") as pi:
        runs_slot(pi, "A")
        shows_scene(pi, "resume|title|attract", "after-interrupted-update")
        has_takings(pi, 3)
        passed("after a cut in mid-update the cabinet boots, with its books")
        update_page.install_from_stick(pi)
        assert card.boot_state == BootState("A", "B", 3)
        update_page.restart_from_page(pi)
        passed("the UPDATE page finds, checks and installs an update, and restarts")
    card.copy_to_data(bundles.crashing(card, bench.scratch))
    with bench.boot("trial") as pi:
        runs_slot(pi, "B", "trial")
        assert card.boot_state == BootState("A", "B", 2)
        shows_scene(pi, "title|attract", "updated")
        pi.has_logged("event=update state=kept")
        assert card.boot_state == BootState("B")
        has_takings(pi, 3)
        ran_cleanly(pi)
        passed("a good update is tried, and kept")
        install(pi, "/data/crashing.raucb")
        restart(pi)


def broken_update(bench):
    card = bench.card
    with bench.boot("broken-update") as pi:
        runs_slot(pi, "A", "trial")
        pi.has_logged("event=acceptor state=online")
        pi.has_logged("event=display ")
        pi.send_coin()
        pi.wait_for_restart()
    assert card.boot_state == BootState("B", "A", 0)
    card.copy_to_data(empty := bundles.small(bench.scratch, "empty", bench.keys))
    with bench.boot("fall-back") as pi:
        runs_slot(pi, "B", "fell_back")
        shows_scene(pi, "title|attract", "fell-back")
        pi.has_logged("event=storage state=taken_back")
        pi.has_logged("event=fault kind=update .*failed")
        pi.wait_until(lambda: card.boot_state == BootState("B"), "the fall-back to be settled")
        pi.look("fell-back")
        has_takings(pi, 4)
        passed("an update that upgrades the records, takes a coin and crashes is undone, and named")
        put_on_stick(pi, "exfat", [empty])
        install(pi, f"/run/stick/{empty.name}")
    card.write(COPIES[0], b"torn")
    with bench.boot("no-kernel") as pi:
        runs_slot(pi, "B", "fell_back")
    assert card.boot_state == BootState("B", "A", 0)
    passed("U-Boot passes over a slot with no kernel, and a torn copy of its state")
