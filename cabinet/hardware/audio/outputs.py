"""The machine's sound devices by plain names, and the order in which to try them.

SDL lists only each device's raw PCM, and a Pi's HDMI takes no ordinary samples there.
"""

import os
import re
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from cabinet.hardware import machine
from cabinet.language import _

_LISTED_DEVICE = r"(?m)^ ?(\d+) \[(\S+) *\]: (.*?) - (.*)$"
_READS_TO_SETTLE = 5  # A device is listed before its streams and its socket are.
_EDID_BLOCK, _CTA_BLOCK, _BASIC_AUDIO, _AUDIO_DATA = 128, 2, 0x40, 1
_DEFAULT_PCM = os.environ.get("AUDIODEV", "")


class Rank(IntEnum):
    """Best first. The jack cannot tell whether anything is in it, and other devices were fitted."""

    MONITOR = 0
    USB = 1
    OTHER = 2
    JACK = 3
    GAMEPAD = 4  # It has only a socket for a headset.
    SILENT_MONITOR = 5


class SoundDevice(NamedTuple):
    rank: Rank
    name: str  # As the operator sees it.
    pcms: tuple[str, ...]  # ALSA's names for it, to try in turn.
    sdl_prefix: str  # How SDL's name for it begins; empty if SDL has several.


class Output(NamedTuple):
    name: str  # As the operator sees it.
    chosen: bool = False  # It is what `sound.device` asks for.
    sdl_name: str = ""
    pcm: str = ""  # With neither name, SDL opens the system's default.


class DeviceCache:
    """For asking every second: it reads the list and the EDIDs, and no more until they change."""

    def __init__(self) -> None:
        self._listing: str | None = None
        self._edid_files: list[Path] = []
        self._edids: list[bytes] = []
        self._devices: list[SoundDevice] = []
        self._unsettled = 0

    def devices(self) -> list[SoundDevice]:
        listing = machine.read("proc/asound/cards")
        if listing != self._listing or self._edids != list(map(_read_bytes, self._edid_files)):
            self._listing, self._unsettled = listing, _READS_TO_SETTLE
        if self._unsettled:
            self._unsettled -= 1
            self._edid_files = list(machine.ROOT.glob("sys/class/drm/card*-HDMI-*/edid"))
            self._edids = list(map(_read_bytes, self._edid_files))
            self._devices = find_devices()
        return self._devices


def find_devices() -> list[SoundDevice]:
    """Those that can play, best first."""
    listed = re.findall(_LISTED_DEVICE, machine.read("proc/asound/cards"))
    has_vc4 = any(driver == "vc4-hdmi" for _, _, driver, _ in listed)
    devices: list[SoundDevice] = []
    for number, alsa_id, driver, title in listed:
        streams = len(list(machine.ROOT.glob(f"proc/asound/card{number}/pcm*p")))
        if not streams or (has_vc4 and title.startswith("bcm2835 HDMI")):
            continue  # A microphone, or the firmware's HDMI, which is mute under KMS.
        rank, name = _kind(number, alsa_id, driver, title)
        if alike := sum(
            re.fullmatch(rf"{re.escape(name)}( \d+)?", c.name) is not None for c in devices
        ):
            name = f"{name} {alike + 1}"
        # Only its own configuration wraps samples for HDMI. Elsewhere that adds a slow mixer.
        kinds = ("sysdefault",) if driver == "vc4-hdmi" else ("plughw", "sysdefault")
        pcms = tuple(f"{kind}:CARD={alsa_id}" for kind in kinds)
        devices.append(SoundDevice(rank, name, pcms, f"{title}, " if streams == 1 else ""))
    return sorted(devices)


def _named(setting: str, devices: list[SoundDevice]) -> list[SoundDevice]:
    """Those that `sound.device` means. HDMI is either socket, and SDL's names hold too."""
    words = " ".join(setting.upper().split())
    return [
        device
        for device in devices
        if words in (device.name, device.name.rstrip(" 0123456789"))
        or (device.sdl_prefix and setting.startswith(device.sdl_prefix))
    ]


def _kind(number: str, alsa_id: str, driver: str, title: str) -> tuple[Rank, str]:
    if driver == "vc4-hdmi":
        socket = re.sub(r"\D", "", alsa_id.removeprefix("vc4hdmi"))  # As printed on the board.
        speaks = _monitor_has_speakers(f"HDMI-A-{int(socket or 0) + 1}")
        return Rank.MONITOR if speaks else Rank.SILENT_MONITOR, f"HDMI {socket}".strip()
    if title.startswith("bcm2835 HDMI"):  # With no KMS, nothing tells what the monitor has.
        return Rank.OTHER, "HDMI"
    if title.startswith("bcm2835 Headphones"):
        return Rank.JACK, "JACK"
    if driver == "USB-Audio":
        return (Rank.GAMEPAD, "GAMEPAD") if _is_gamepad(number, title) else (Rank.USB, "USB")
    return Rank.OTHER, " ".join(title.upper().split())


def _is_gamepad(number: str, title: str) -> bool:
    """By a PlayStation pad's name, or by an input device of its model that has X and Y axes."""
    vendor, _colon, product = machine.read(f"proc/asound/card{number}/usbid").partition(":")
    its_axes = rf"Vendor={vendor} Product={product} .*(?:\n.+)*?\nB: ABS=(?:\w+ )*(\w+)"
    masks = re.findall(its_axes, machine.read("proc/bus/input/devices"))
    return title.endswith("Wireless Controller") or any(int(mask, 16) & 3 == 3 for mask in masks)


def _monitor_has_speakers(socket: str) -> bool:
    for path in machine.ROOT.glob(f"sys/class/drm/card*-{socket}/edid"):
        edid = _read_bytes(path)
        starts = range(_EDID_BLOCK, len(edid) - _EDID_BLOCK + 1, _EDID_BLOCK)
        if any(_offers_sound(edid[start : start + _EDID_BLOCK]) for start in starts):
            return True
    return False


def _read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def _offers_sound(block: bytes) -> bool:
    """By a CTA-861 extension's flag, or by a list of audio formats among its data blocks."""
    if block[0] != _CTA_BLOCK:
        return False
    at = 4
    while at < min(block[2], _EDID_BLOCK):
        if block[at] >> 5 == _AUDIO_DATA:
            return True
        at += 1 + (block[at] & 0x1F)
    return bool(block[3] & _BASIC_AUDIO)


def outputs_to_try(setting: str, devices: list[SoundDevice], sdl_names: list[str]) -> list[Output]:
    named = _named(setting, devices)
    chosen = [Output(device.name, True, pcm=pcm) for device in named for pcm in device.pcms]
    if setting and not chosen:
        chosen = [Output(setting, True, setting)]
    default = [Output(_("SYSTEM DEFAULT"))]
    others = [Output(device.name, pcm=pcm) for device in devices for pcm in device.pcms]
    if not devices:
        return chosen + default + [Output(name, sdl_name=name) for name in sdl_names]
    if _DEFAULT_PCM or (machine.ROOT / "etc/asound.conf").exists():
        return chosen + default + others  # Someone has set that default on purpose.
    return chosen + others + default
