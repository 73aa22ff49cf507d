"""A small random generator of our own, so that a replay holds on every Python and processor."""

# Streams. Drawing from one never disturbs another.
DEAL, FAVOURITE, GARBAGE, CPU = range(4)

_MASK = (1 << 64) - 1
_GOLDEN = 0x9E3779B97F4A7C15


def _scramble(value: int) -> int:
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    value = (value ^ value >> 27) * 0x94D049BB133111EB & _MASK
    return value ^ value >> 31


class Rng:
    """SplitMix64, started from any number of whole-number keys."""

    __slots__ = ("_state",)

    def __init__(self, *keys: int) -> None:
        self._state = 0
        for key in keys:
            self._state = _scramble((self._state + _GOLDEN + key) & _MASK)

    def below(self, limit: int) -> int:
        """A number from 0 to `limit` - 1."""
        self._state = (self._state + _GOLDEN) & _MASK
        return _scramble(self._state) * limit >> 64

    def distinct(self, count: int, limit: int) -> list[int]:
        """`count` different numbers below `limit`."""
        pool = list(range(limit))
        return [pool.pop(self.below(len(pool))) for _ in range(count)]
