"""What can be shown of the image without building it. `make image-test` boots the real thing."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from image.card import state
from image.tools import imager_list, inventory, leaks, splash

IMAGE = Path(__file__).parents[2] / "image"


def put(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content)


def test_the_card_u_boot_and_linux_agree_where_the_boot_state_is():
    built = re.search(r"STATE_COPIES=\((.*?)\)", (IMAGE / "steps/card.sh").read_text())[1]
    assert tuple(int(place) << 20 for place in built.split()) == state.COPIES
    used = re.findall(r"mmc (?:read|write) \S+ (0x\w+)", (IMAGE / "boot/boot.cmd").read_text())
    assert [int(sector, 16) * state.SECTOR for sector in used] == [*state.COPIES] * 2


def test_the_image_has_every_package_that_the_installer_asks_for():
    asked = re.search(r"\nPACKAGES=\((.*?)\)", (IMAGE.parent / "systemd/steps.sh").read_text())[1]
    assert set(asked.split()) <= set(re.sub("#.*", "", (IMAGE / "packages").read_text()).split())


def test_a_machines_addresses_and_paths_are_private_but_debians_are_not():
    settings = ["index-url='https://me:pw@wheels.example/simple'", "https://www.debian.org/"]
    words = leaks.private_words(["/home/me/starfall", "/src", "http://mirror.example/x"], settings)
    assert words == {"/home/me/starfall", "mirror.example", "wheels.example", "//me:pw@"}


@pytest.mark.skipif(not shutil.which("apt-config"), reason="the image is built on Debian")
def test_the_leak_check_runs_on_this_machine(tmp_path, monkeypatch):
    assert len(leaks.pips_own_hosts()) == 1
    words = ["leaks", "--private", "/home/me/starfall", "--search", str(tmp_path)]
    monkeypatch.setattr("sys.argv", words)
    assert leaks.main() == 0
    (tmp_path / "script").write_text("#!/home/me/starfall/.venv/bin/python")
    assert leaks.main() != 0


def test_each_kind_of_leak_is_found(tmp_path):
    leaking = {
        "etc/apt/sources.list": "deb",
        "etc/machine-id": "1234",
        "etc/.resolv.conf.bak": "nameserver 192.0.2.1",
        "opt/x.dist-info/direct_url.json": "{}",
        "opt/bin/cabinet": "#!/home/me/starfall/.venv/bin/python",
        "etc/key": "-----BEGIN PRIVATE KEY-----\n" + "A" * 64,
    }
    put(tmp_path, {**leaking, "etc/rauc/keyring.pem": "-----BEGIN CERTIFICATE-----\n" + "A" * 64})
    (tmp_path / "link").symlink_to("/home/me/starfall/x")
    found = {line.split()[0] for line in leaks.search(tmp_path, ["/home/me/starfall"])}
    assert found == {*leaking, "link"}


def test_the_list_has_each_packages_licences_and_lacks_none(tmp_path):
    site = "opt/cabinet/release/lib/python3.13/site-packages"
    status = "Package: a\nStatus: install ok installed\nVersion: 1\nSource: aa\n\n"
    status += "Package: gone\nStatus: deinstall ok config-files\nVersion: 2\n"
    files = {
        "var/lib/dpkg/status": status,
        "usr/share/doc/a/copyright": "License: MIT\n text\nLicense: GPL-2+\nLicense: MIT\n",
        "usr/share/doc/b/copyright": "See /usr/share/common-licenses/LGPL-2.1.",
        f"{site}/c-3.dist-info/METADATA": "Name: c\nVersion: 3\nLicense-Expression: Zlib\n",
    }
    put(tmp_path, files)
    assert inventory.listing(tmp_path, "Package: b\nVersion: 2\n").splitlines()[-3:] == [
        "debian\ta\t1\taa\tMIT; GPL-2+",
        "debian\tb\t2\tb\tLGPL-2.1",
        "python\tc\t3\tc\tZlib",
    ]
    with pytest.raises(SystemExit, match="no licence was found for: d"):
        inventory.listing(tmp_path, "Package: d\nVersion: 2\n")


def test_imagers_list_describes_the_download_and_what_it_unpacks_to(tmp_path):
    put(tmp_path, {"card": "unpacked", "s.img.gz": "packed"})
    imager_list.write(tmp_path / "card", tmp_path / "s.img.gz", "2.0", "https://example.org/2/")
    (entry,) = json.loads((tmp_path / "os_list.json").read_text())["os_list"]
    assert entry["url"] == "https://example.org/2/s.img.gz"
    assert (entry["extract_size"], entry["image_download_size"]) == (8, 6)
    assert entry["extract_sha256"] == hashlib.sha256(b"unpacked").hexdigest()
    assert (tmp_path / entry["icon"].rpartition("/")[2]).read_bytes().startswith(b"\x89PNG")


@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's dd")
@pytest.mark.parametrize(
    ("width", "height", "depth", "stride", "scale"),
    [(1920, 1080, 16, 3840, 2), (720, 480, 32, 2944, 1)],
)
def test_the_boot_picture_is_centred_on_any_screen(tmp_path, width, height, depth, stride, scale):
    encoded = splash.encode(splash.star(scale), depth)
    (tmp_path / f"splash-{depth}-{scale}").write_bytes(encoded)
    facts = {"bits_per_pixel": depth, "stride": stride, "virtual_size": f"{width},{height}"}
    put(tmp_path, {name: f"{value}\n" for name, value in facts.items()})
    (tmp_path / "fb0").write_bytes(bytes(stride * height))
    script = (IMAGE / "root/opt/cabinet/splash").read_text().replace("busybox ", "")
    script = re.sub("/sys/class/graphics/fb0|/usr/share/starfall|/dev", str(tmp_path), script)
    subprocess.run(["sh", "-c", script], check=True, env={"LC_ALL": "C", "PATH": "/usr/bin:/bin"})

    expected = bytearray(stride * height)
    rows = encoded.replace(b"\1", b"\0").split(b"\n")[1:-1]
    for y, row in enumerate(rows, (height - len(rows)) // 2):
        start = y * stride + (width * depth // 8 - len(row)) // 2
        expected[start : start + len(row)] = row
    assert (tmp_path / "fb0").read_bytes() == expected
