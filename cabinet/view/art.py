"""The pictures in assets/, decoded one small sheet at a time so that no frame waits for them."""

import json
from pathlib import Path

import pygame
from pygame import Surface

import assets
from cabinet.errors import CabinetError

FOLDER = Path(assets.__file__).parent / "pictures"
INDEX_VERSION = 1


class Art(dict[str, Surface]):
    """Sprites by name. One that `warm_up` has not reached yet is loaded when it is asked for."""

    def __init__(self) -> None:
        index = json.loads((FOLDER / "index.json").read_bytes())
        if index["version"] != INDEX_VERSION:
            raise CabinetError(f"{FOLDER} belongs to another version; reinstall the cabinet")
        self._waiting: dict[str, dict[str, list[int]]] = index["sheets"]
        self._sheet_of = {name: sheet for sheet, names in self._waiting.items() for name in names}

    def __missing__(self, name: str) -> Surface:
        self._load(self._sheet_of[name])
        return self[name]

    def warm_up(self) -> bool:
        """Decode one more sheet. False once there is none left."""
        if not self._waiting:
            return False
        self._load(next(iter(self._waiting)))
        return True

    def _load(self, sheet: str) -> None:
        picture = pygame.image.load(FOLDER / f"{sheet}.png")
        # Skies stay in 8 bits, at a quarter of the memory. Converting to a sample's format and
        # not the display's lets this work while there is no display.
        if picture.get_bitsize() != 8:
            picture = picture.convert(Surface((1, 1), pygame.SRCALPHA, 32))
        for name, box in self._waiting.pop(sheet).items():
            self[name] = picture.subsurface(box)
