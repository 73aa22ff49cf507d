"""What a PNG's or JPEG's header says, which pygame does not. A bad one raises `struct.error`."""

import struct
from collections.abc import Iterator

_PNG, _JPEG = b"\x89PNG\r\n\x1a\n", b"\xff\xd8"
_FRAME_HEADERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_EXIF_SEGMENT, _EXIF, _ORIENTATION_TAG = 0xE1, b"Exif\0\0", 0x0112
# By Exif's number: degrees to turn it anticlockwise, and whether to mirror it after that.
_ORIENTATIONS = {
    2: (0, True),
    3: (180, False),
    4: (180, True),
    5: (270, True),
    6: (270, False),
    7: (90, True),
    8: (90, False),
}
_UPRIGHT = (0, False)


def size(content: bytes) -> tuple[int, int]:
    if content.startswith(_PNG):
        return struct.unpack_from(">II", content, 16)
    frame = next(segment for marker, segment in _segments(content) if marker in _FRAME_HEADERS)
    height, width = struct.unpack_from(">xHH", frame)
    return width, height


def orientation(content: bytes) -> tuple[int, bool]:
    """A phone stores a photograph as its sensor saw it, and notes which way up that was."""
    try:
        for marker, segment in _segments(content):
            if marker == _EXIF_SEGMENT and segment.startswith(_EXIF):
                return _orientation_in(segment.removeprefix(_EXIF))
    except struct.error:  # A damaged note does not spoil the picture.
        pass
    return _UPRIGHT


def _orientation_in(tiff: bytes) -> tuple[int, bool]:
    order = "<" if tiff.startswith(b"II") else ">"
    (table,) = struct.unpack_from(f"{order}I", tiff, 4)
    (entries,) = struct.unpack_from(f"{order}H", tiff, table)
    for entry in range(entries):
        tag, value = struct.unpack_from(f"{order}H6xH", tiff, table + 2 + 12 * entry)
        if tag == _ORIENTATION_TAG:
            return _ORIENTATIONS.get(value, _UPRIGHT)
    return _UPRIGHT


def _segments(content: bytes) -> Iterator[tuple[int, bytes]]:
    """A JPEG's, by their markers, as far as the one that has its size."""
    at, marker = 2 if content.startswith(_JPEG) else len(content), 0
    while marker not in _FRAME_HEADERS:
        marker, length = struct.unpack_from(">xBH", content, at)
        if marker == 0xFF:  # Padding.
            at += 1
        else:
            yield marker, content[at + 4 : at + 2 + length]
            at += 2 + length
