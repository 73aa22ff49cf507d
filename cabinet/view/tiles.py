"""How a piece's neighbours choose its sprite."""

# Steps on the screen to the eight cells round a square one: the sides, then the corners.
AROUND = ((0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1))


def _joins(neighbours: int) -> int:
    """A corner matters only when both sides beside it are joined, which leaves 47 shapes."""
    sides = neighbours & 15
    following = (sides >> 1 | sides << 3) & 15
    return sides | neighbours & (sides & following) << 4


JOINS = tuple(_joins(neighbours) for neighbours in range(256))

STAR_SIZE = 40

HEX_COLUMN, HEX_ROW = 27, 30
# Pixels to the three hex neighbours that a cell draws its links to.
HEX_LINKS = ((0, -HEX_ROW), (HEX_COLUMN, -HEX_ROW // 2), (HEX_COLUMN, HEX_ROW // 2))
