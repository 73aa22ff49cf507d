"""A best-of-N match between two sides."""

_MOST_DRAWS = 3


class Series:
    def __init__(self, length: int) -> None:
        self.points = [0, 0]
        self.points_to_win = length // 2 + 1
        self.over = False
        self._draws = 0

    @property
    def leader(self) -> int | None:
        left, right = self.points
        return None if left == right else int(right > left)

    def record(self, winner: int | None, attended: bool) -> None:
        """Count a round. One that no person `attended` is the last."""
        if winner is None:
            self._draws += 1
        else:
            self._draws = 0
            self.points[winner] += 1
        decided = max(self.points) == self.points_to_win
        self.over = decided or self._draws == _MOST_DRAWS or not attended
