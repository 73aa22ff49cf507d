"""Pictures of a rig's screen, and a contact sheet of them."""

from collections.abc import Callable
from pathlib import Path

import pygame

from cabinet.rehearsal.rig import Rig
from cabinet.view import palette
from cabinet.view.stage import SMALL, Stage

_THUMBNAIL = (320, 240)
_ACROSS, _MARGIN, _CAPTION = 6, 8, 22


class Album:
    def __init__(self, folder: Path, tell: Callable[[str], None]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._tell = folder, tell
        self._paths: list[Path] = []

    def take(self, rig: Rig, name: str, story: str = "") -> None:
        path = self._folder / f"{name}.png"
        for _ in range(40):  # The status bar moves by frames, and the rig draws few.
            rig.kiosk.frame(0)
        path.write_bytes(b"")  # An OSError says more than SDL's error would.
        pygame.image.save(rig.canvas, path)
        self._paths.append(path)
        self._tell(f"{path.name:<30}{story}".rstrip())

    def contact_sheet(self) -> Path:
        width, height = _THUMBNAIL[0] + _MARGIN, _THUMBNAIL[1] + _CAPTION + _MARGIN
        rows = -(-len(self._paths) // _ACROSS)
        stage = Stage()
        stage.canvas = pygame.Surface((_ACROSS * width + _MARGIN, rows * height + _MARGIN), 0, 32)
        stage.canvas.fill(palette.INK)
        for number, path in enumerate(self._paths):
            x, y = _MARGIN + number % _ACROSS * width, _MARGIN + number // _ACROSS * height
            stage.text(path.stem, (x, y + 2), SMALL, palette.GREY)
            thumbnail = pygame.transform.smoothscale(pygame.image.load(path), _THUMBNAIL)
            stage.canvas.blit(thumbnail, (x, y + _CAPTION))
        sheet = self._folder / "contact-sheet.png"
        pygame.image.save(stage.canvas, sheet)
        return sheet
