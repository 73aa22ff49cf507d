"""The venue's picture: any PNG or JPEG, brought down to the size at which attract shows it."""

import io
import struct
from functools import lru_cache
from pathlib import Path

import pygame
from pygame import Rect, Surface

from cabinet import log
from cabinet.errors import CabinetError
from cabinet.view import picture_headers

SUFFIXES = (".png", ".jpg", ".jpeg")
FRAME = Rect(0, 0, 480, 280)

_MOST_MEGABYTES = 20
_MOST_MEGAPIXELS = 17  # A phone's usual photograph. Each takes 3 or 4 MB while it is read.


def read(path: Path) -> Surface:
    """It waits for the disk, so it is not for the frame loop."""
    with path.open("rb") as file:
        content = file.read(_MOST_MEGABYTES * 10**6 + 1)
    if len(content) > _MOST_MEGABYTES * 10**6:
        raise CabinetError(f"{path.name} is over {_MOST_MEGABYTES} MB. Save a smaller copy.")
    try:
        # A small file can hold a picture too large for the memory.
        width, height = picture_headers.size(content)
        if width * height > _MOST_MEGAPIXELS * 10**6:
            raise CabinetError(
                f"{path.name} is over {_MOST_MEGAPIXELS} megapixels. Save a smaller copy."
            )
        picture = pygame.image.load(io.BytesIO(content))
    except (pygame.error, struct.error):
        raise CabinetError(f"{path.name} is damaged, or is not a PNG or JPEG picture.") from None
    if picture.get_bitsize() < 24:  # Too few colours to be scaled smoothly.
        few, picture = picture, Surface(picture.get_size(), pygame.SRCALPHA, 32)
        picture.blit(few, (0, 0))
    degrees, mirrored = picture_headers.orientation(content)
    fitted = picture.get_rect().fit(Rect((0, 0), FRAME.size[::-1]) if degrees % 180 else FRAME)
    small = pygame.transform.smoothscale(picture, (max(1, fitted.width), max(1, fitted.height)))
    return pygame.transform.flip(pygame.transform.rotate(small, degrees), mirrored, False)


def as_png(picture: Surface) -> bytes:
    content = io.BytesIO()
    pygame.image.save(picture, content, "png")
    return content.getvalue()


def stored(path: Path) -> Surface | None:
    """As `read`, but only once for as long as the file stays the same."""
    try:
        status = path.stat()
    except OSError:
        return None
    return _remembered(path, status.st_ino, status.st_mtime_ns)


@lru_cache(maxsize=1)
def _remembered(path: Path, *_signature: int) -> Surface | None:
    try:
        return read(path)
    except (CabinetError, OSError) as error:
        log.event("venue_picture", problem=error)
        return None
