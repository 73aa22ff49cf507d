"""A new card that cannot start must say why. Each stage breaks one part of a card of its own."""

from tests.card_image import board
from tests.card_image.checks import kept_report, lit_share, passed, report_now, shows_scene
from tests.card_image.pi import NO_GPU, NO_HURRY, WATCHING, ZERO_2

_WIFI = b"name = The Red Lion\npassword = a secret phrase\ncountry = GB\n"
# With no GPU the driver loads and stops short of this, its first step.
_TAKE_THE_PICTURE = (
    "until test -d /sys/module/vc4; do sleep 1; done; "
    "(cd /sys/bus/platform/drivers/simple-framebuffer && echo *.framebuffer > unbind)"
)
_TEXT_ONLY = (0, 0, 640, 188)  # Above the star.


def _shows_text(pi, picture):
    pi.wait_until(lambda: 0.01 < lit_share(pi.look(picture).crop(_TEXT_ONLY)) < 0.3, "the text")


def broken_display(bench):
    """The graphics driver takes the firmware's picture away, and gives none of its own."""
    card = bench.card
    card.flash(bench.image)
    card.copy_to_boot("wifi.txt", _WIFI)
    with bench.boot("no-display", WATCHING, ZERO_2) as pi:
        pi.shell(_TAKE_THE_PICTURE)
        pi.expect("event=boot_report")
        assert "had only begun" in card.boot_text("boot-report.txt")
        board.led_beats(pi)
        passed("the green LED beats once the root runs")
        pi.expect("event=boot_report")
        assert "no picture after 90 seconds" in card.boot_text("boot-report.txt")
        pi.has_logged("event=display ")  # The emulator may have needed all that time anyway.
        report_now(pi)
        board.is_a_zero_2(pi)
        assert pi.shell("ls /data/log")
    report = kept_report(bench, "no-display")
    for words in "no picture", "Zero 2", "vc4", "FAIL  display", "no Wi-Fi adapter":
        assert words in report, words
    assert "secret phrase" not in report and b"secret phrase".hex() not in report
    passed("a boot with no picture leaves a report, with no secret, and keeps its journal")

    words = card.boot_text("cmdline.txt").strip() + " Safe video=Composite-1:720x576@50ie\r\n"
    card.copy_to_boot("cmdline.txt", words.encode())
    config = card.boot_text("config.txt").replace(
        "#dtoverlay=clock-ds3231", "dtoverlay=clock-ds3231"
    )
    card.copy_to_boot("config.txt", config.encode())
    with bench.boot("safe-mode", f"{WATCHING} {NO_HURRY}", ZERO_2) as pi:
        shows_scene(pi, "attract", "safe-mode")
        pi.shell("test -d /sys/module/vc4", 1)
        passed(
            "one word in cmdline.txt keeps the driver out and the picture on, in a Zero 2's memory"
        )
        board.has_clock_module_and_composite(pi)
        passed("a clock module is on i2c-1, and composite is there for whoever asks")


def broken_data(bench):
    card = bench.card
    # The first is mended from the backup superblock, and is then empty.
    for name, mebibytes, cause in (
        ("emptied", 1, "has lost its files"),
        ("no-data", 129, "is not mounted"),
    ):
        card.flash(bench.image)
        card.write(card.partition(4)[0], bytes(mebibytes << 20))
        with bench.boot(name) as pi:
            shows_scene(pi, r"\w+", name)
            pi.has_logged("event=storage state=failing")
            report_now(pi)
            pi.look(name)
            report = kept_report(bench, name)
            assert f"The data partition {cause}" in report and "no picture" not in report
        passed(f"if the data partition {cause}, there is a picture, and the report says so")
    with bench.boot("emergency", f"{NO_GPU} console=ttyS1 systemd.unit=emergency.target") as pi:
        pi.has_logged("STARFALL CANNOT START")
        pi.look("emergency")
        pi.wait_for_restart()
    assert "restarted itself" in kept_report(bench, "emergency")
    passed("an emergency restart leaves a report first")


def broken_kernel(bench):
    card = bench.card
    card.flash(bench.image)
    slot, _ = card.partition(2)
    root_length = int.from_bytes(card.read(slot + 0x28, 8), "little")
    root_start = card.read(slot, 4)

    card.write(slot, b"torn")
    with bench.boot("broken-root", "console=ttyS1") as pi:
        pi.has_logged(r"The system on /dev/mmcblk0p2 is damaged[^$]*new card")
        _shows_text(pi, "broken-root")
    passed("the initramfs says on the screen that the root is damaged")

    card.write(slot, root_start)
    card.write(slot + root_length + (1 << 20), b"damage")
    with bench.boot("broken-kernel") as pi:
        pi.has_logged(r"kernel in slot A is damaged[^$]*Slot B is empty[^$]*Trying again")
        _shows_text(pi, "broken-kernel")
        pi.wait_for_restart()
    passed("U-Boot says on the screen that the kernel is damaged, waits, and tries again")

    card.delete_from_boot("boot.scr")
    with bench.boot("no-script") as pi:
        pi.has_logged(r"boot.scr is missing[^$]*Trying again")
        _shows_text(pi, "no-script")
    passed("U-Boot says on the screen that its script is missing")
