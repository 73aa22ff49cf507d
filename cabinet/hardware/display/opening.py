"""Opens the video output that the settings ask for, and never an unseen one by accident."""

import os
import re
import time

import pygame
from pygame._sdl2.video import Renderer

from cabinet import log
from cabinet.hardware import machine
from cabinet.hardware.display import base, sdl
from cabinet.hardware.display.base import DirtyRects, Display, DisplayUnavailable
from cabinet.hardware.display.geometry import CANVAS_SIZE, compose, true_shape
from cabinet.hardware.display.rendered import RenderedDisplay
from cabinet.hardware.pacing import Swap
from cabinet.settings.sections import DisplaySettings

_CONSOLE_OUTPUTS = ("kms", "fbdev")
_DESKTOP_DRIVERS = ("x11", "wayland", "cocoa")
_TURNED_SCREEN = (854, 480)  # For outputs that have no monitor to take their shape from.
# A wait for a monitor tries each second, and may last all night.
_logged_problems: set[str] = set()


def open_display(settings: DisplaySettings) -> Display:
    """Open the output at once, or raise DisplayUnavailable. Close any earlier one first."""
    true_shape.cache_clear()  # It may be another monitor.
    kinds = [settings.output]
    if settings.output == "auto":
        kinds = ["window"] if machine.has_desktop() else list(_CONSOLE_OUTPUTS)
    elif settings.output in _CONSOLE_OUTPUTS or (kinds == ["window"] and not machine.has_desktop()):
        # A wrong DIP switch must not darken the only screen on which it can be put right.
        kinds += [kind for kind in _CONSOLE_OUTPUTS if kind != settings.output]
    problems: list[str] = []
    for kind in kinds:
        try:
            display = _OPENERS[kind](settings.rotate)
        except (DisplayUnavailable, pygame.error) as error:
            pygame.display.quit()
            problems.append(f"{kind}: {error}")
        else:
            _logged_problems.clear()
            log.event("display", output=kind, **({"problem": problems[0]} if problems else {}))
            return display
    problem = "; ".join(problems)
    if problem not in _logged_problems:
        _logged_problems.add(problem)
        log.event("display", problem=problem)
    raise DisplayUnavailable(problem)


class _UnseenDisplay(Display):
    kind = "none"

    def __init__(self, rotate: int) -> None:
        base.start_sdl("dummy")
        self.screen, self.rotate = _TURNED_SCREEN if rotate % 180 else CANVAS_SIZE, rotate
        self._surface = pygame.display.set_mode(self.screen)
        self.canvas = pygame.Surface(CANVAS_SIZE, 0, 32) if rotate else self._surface

    def show(self, picture: pygame.Surface, changed: DirtyRects = None) -> None:
        if picture is not self._surface:
            compose(self._surface, picture, self.rotate, self.side_art)
        pygame.display.flip()


class _KmsDisplay(RenderedDisplay):
    def __init__(self, gpu: int, rotate: int) -> None:
        os.environ["SDL_KMSDRM_DEVICE_INDEX"] = str(gpu)
        base.start_sdl("kmsdrm")
        # SDL prefers desktop OpenGL. Without libGL, as on Lite, it then shows black and no error.
        os.environ.setdefault("SDL_RENDER_DRIVER", "opengles2")
        # Else a swap returns at once, and the next frame queues behind it.
        os.environ["SDL_VIDEO_DOUBLE_BUFFER"] = "1"
        present, *others = sdl.modes()
        # A builder who names a rate may have a tube that takes no other.
        named = re.search(r"video=\S+@", machine.read("proc/cmdline"))
        mode = present if named else sdl.best_mode(present, others)
        window = pygame.Window(
            size=mode.size, fullscreen_desktop=mode == present, fullscreen=mode != present
        )
        super().__init__("kms", window, rotate, vsync=True)
        if mode != present:
            sdl.set_mode(window, mode)
        pygame.mouse.set_visible(False)
        self._device = machine.ROOT / f"dev/dri/card{gpu}"

    def show(self, picture: pygame.Surface, changed: DirtyRects = None) -> None:
        # Early in a boot the real driver replaces the firmware's, and SDL does not notice.
        if self._check_is_due() and not self._device.exists():
            raise DisplayUnavailable(f"kms: {self._device} has gone")
        super().show(picture)

    def _present(self, renderer: Renderer) -> None:
        self.swap = Swap(sdl.present(self._window), time.monotonic())


def _open_kms(rotate: int) -> Display:
    if not machine.connectors():
        raise DisplayUnavailable(
            "there is no graphics card (on Pi OS, put dtoverlay=vc4-kms-v3d in config.txt)"
        )
    problem = base.NO_MONITOR
    for gpu in sorted({socket.gpu for socket in machine.monitors()}):
        try:
            base.require_free(gpu)
            return _KmsDisplay(gpu, rotate)
        except DisplayUnavailable as error:
            problem = str(error)
        except pygame.error as error:
            problem = f"{error} ({_kms_cure(gpu, str(error))})"
    raise DisplayUnavailable(problem)


def _kms_cure(gpu: int, message: str) -> str:
    device = machine.ROOT / f"dev/dri/card{gpu}"
    if not getattr(pygame, "IS_CE", False):
        return "this pygame has no KMSDRM driver: pip uninstall pygame, then pip install pygame-ce"
    if not device.exists():
        return f"{device} is hidden: take PrivateDevices out of the unit"
    if not os.access(device, os.R_OK | os.W_OK):
        return f"{device} is closed to this user: sudo usermod -aG video,render $USER"
    if "EGL" in message or "gbm" in message.lower():
        return "sudo apt install libegl1 libgles2 libgbm1 libgl1-mesa-dri"
    return "another program may have the display; `sudo cabinet doctor` finds the cause"


def _open_fbdev(rotate: int) -> Display:
    from cabinet.hardware.display.framebuffer import open_framebuffer  # Few cabinets need it.

    return open_framebuffer(rotate)


def _open_window(rotate: int) -> Display:
    if not machine.has_desktop():
        raise DisplayUnavailable("there is no desktop (cabinet settings set display.output auto)")
    wanted = os.environ.get("SDL_VIDEODRIVER", "")
    base.start_sdl(wanted if wanted in _DESKTOP_DRIVERS else ",".join(_DESKTOP_DRIVERS))
    width, height = _TURNED_SCREEN if rotate % 180 else CANVAS_SIZE
    room = pygame.display.get_desktop_sizes()[0]
    zoom = max(1, min(room[0] * 9 // 10 // width, room[1] * 9 // 10 // height))
    window = pygame.Window("Starfall", (width * zoom, height * zoom), resizable=True)
    return RenderedDisplay("window", window, rotate, vsync=False)


_OPENERS = {
    "kms": _open_kms,
    "fbdev": _open_fbdev,
    "window": _open_window,
    "none": _UnseenDisplay,
}
