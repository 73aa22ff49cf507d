"""The pacer on vkms, the one virtual card that has a real vblank.

The guest's clock counts instructions, one a nanosecond, so a busy host changes nothing.
"""

import json
import re
import subprocess

from tests.vm.checks import passed

_KIOSK = "/opt/cabinet/venv/bin/python /src/tests/vm/pi_parts/vkms.py"
_SET_UP = (
    "mount -t tmpfs tmp /tmp; modprobe drm_shmem_helper; modprobe drm_kms_helper; "
    "insmod /vkms.ko; export HOME=/tmp SDL_AUDIODRIVER=dummy"
)


def refresh(boot):
    # The processor is the GPU here, and only a small picture is ready within a refresh.
    # The pacer remembers start-up's costly frames for 20 s, so those are waited out.
    [seen] = _boot(*boot.args, "160x120@60", f"{_KIOSK} 1500 600")
    assert abs(seen["told_hz"] - seen["hz"]) < 0.05
    assert abs(seen["told_delay_ms"] - seen["delay_ms"]) < 1
    assert abs(seen["ticks_a_refresh"] - 1) < 0.005
    assert seen["delay_ms"] < 20
    assert seen["missed"] <= 4
    passed("each refresh is one tick, and the health page's rate and delay are the kernel's")

    unnamed = "mount --bind /dev/null /proc/cmdline"
    named, chosen = _boot(*boot.args, "640x480@50", f"{_KIOSK} 50 50; {unnamed}; {_KIOSK} 50 50")
    assert (round(named["hz"]), round(chosen["hz"], 1)) == (50, 59.9)
    assert all(abs(each["speed"] - 1) < 0.03 for each in (named, chosen))
    passed("a rate that video= names is kept, and otherwise 60 Hz is chosen")


def _boot(card, results, mode, script):
    log = results / f"refresh-{mode}.log"
    options = "root=/dev/vda rootfstype=ext4 console=ttyS0 quiet panic=-1 mitigations=off"
    options += f' video=Virtual-1:{mode} init=/bin/sh -- -c "{_SET_UP}; {script}; sleep 1"'
    command = ["qemu-system-x86_64", "-accel", "tcg", "-icount", "shift=0,sleep=off"]
    command += ["-cpu", "Nehalem", "-m", "768", "-nic", "none", "-no-reboot"]
    command += ["-display", "none", "-vga", "none", "-serial", f"file:{log}"]
    command += ["-kernel", card / "kernel", "-initrd", card / "initrd", "-append", options]
    command += ["-drive", f"file={card / 'root.img'},format=raw,if=virtio,cache=unsafe"]
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, timeout=3600)
    figures = re.findall(r"FIGURES (.*)", log.read_text(errors="replace"))
    print(*figures, sep="\n")
    return list(map(json.loads, figures))
