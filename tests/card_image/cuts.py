"""A power cut after each sector that a boot wrote, from QEMU's log of the writes."""

import os
import struct

from image.card.state import SECTOR
from tests.card_image.bundles import PROJECT
from tests.card_image.card import run

_ENTRY = struct.Struct("<QQQ")  # The first sector, their number, and flags.
_DISCARD = 4
_EMPTY = bytes(SECTOR)


def read_log(log):
    """Each write's place and sector, in order. The format is that of Linux's dm-log-writes."""
    with log.open("rb") as file:
        file.seek(SECTOR)
        while len(entry := file.read(SECTOR)) == SECTOR:
            first, count, flags = _ENTRY.unpack_from(entry)
            for number in range(first, first + count):
                content = _EMPTY if flags & _DISCARD else file.read(SECTOR)
                if len(content) == SECTOR:  # The log's own end may be cut.
                    yield number * SECTOR, content


def mend_after_each(card, writes, scratch):
    """`card` is as it was before the writes. This machine's e2fsck stands in for the image's.

    Gives the number of writes made at each cut, and whether that one needed a forced check.
    """
    start, end = card.partition(4)
    built = card.read(start, end - start)
    sectors = ((at, built[at : at + SECTOR]) for at in range(0, len(built), SECTOR))
    held = {at: content for at, content in sectors if content != _EMPTY}
    data, cuts = scratch / "data.img", {}

    def lay_out():
        with data.open("wb") as file:
            file.truncate(card.path.stat().st_size - start)
            for at, content in held.items():
                os.pwrite(file.fileno(), content, at)

    def settings():
        return run("debugfs", "-R", "cat cabinet/cabinet.toml", data)

    lay_out()
    assert "[" in (as_built := settings())
    for made, (place, content) in enumerate(writes, 1):
        if place >= start and held.get(place - start, _EMPTY) != content:
            held[place - start] = content
            lay_out()
            cuts[made] = "Checking all" in run(PROJECT / "image/root/opt/cabinet/check-data", data)
            run("e2fsck", "-f", "-n", data)
            assert settings() == as_built, made
    return cuts
