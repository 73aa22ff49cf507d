"""From a wire's edges to presses. Steering cannot wait; whatever spends or gives money can."""

from typing import NamedTuple

# No switch closes so briefly: it is a relay or a motor, heard through the air.
SPIKE_SECONDS = 0.001
# A contact that closes again sooner than this after opening has only bounced.
SETTLE_SECONDS = 0.012
_RELEASE_SECONDS = 0.045
_MOST_QUEUED_PRESSES = 2
_LONG_AGO = float("-inf")


class Proof(NamedTuple):
    """What tells a finger from noise, in seconds."""

    steady: float  # Closed so long without a break, it counts then and there.
    tap: float  # Closed so long, it counts if `steady` of quiet comes before and after.


PLAYERS_PROOF = Proof(0.045, 0.02)
OPERATORS_PROOF = Proof(0.09, 0.03)


class _Contact:
    def __init__(self, spike_seconds: float) -> None:
        self.closed = False
        self.held_ticks = 0  # 1 on a fresh press, however short it was.
        self._spike_seconds = spike_seconds
        self._closed_at = self._opened_at = _LONG_AGO
        self._presses = 0
        self._may_yet_count = False  # The latest closure began a press that has not been counted.

    def _count(self) -> None:
        self._may_yet_count = False
        self._presses = min(self._presses + 1, _MOST_QUEUED_PRESSES)

    def _advance_ticks(self, still_down: bool) -> None:
        if self._presses and self.held_ticks:
            self.held_ticks = 0  # The game must see a release between two presses.
        elif self._presses:
            self._presses -= 1
            self.held_ticks = 1
        elif self.held_ticks:
            self.held_ticks = self.held_ticks + 1 if still_down else 0


class QuickContact(_Contact):
    """The first edge of a press counts in the next tick, unless a spike has ended by then."""

    def __init__(self, spike_seconds: float = SPIKE_SECONDS) -> None:
        super().__init__(spike_seconds)
        self._unseen = False  # This closure began a press, and no tick has come since.

    @property
    def at_rest(self) -> bool:
        return not self.held_ticks and not self._presses

    def change(self, closed: bool, at: float | None) -> None:
        if at is not None and closed and not self.closed:
            self._closed_at = at
            self._may_yet_count = self._unseen = at - self._opened_at >= SETTLE_SECONDS
        elif at is not None and self.closed and not closed:
            if at - self._closed_at >= self._spike_seconds:
                self._opened_at = at
                self._take_press()
            self._unseen = False
        self.closed = closed

    def take_back_opening(self) -> None:
        """It was dated too early, so a tap may have been taken for a spike."""
        self.closed, self._unseen = True, self._may_yet_count

    def tick(self, now: float) -> None:
        self._take_press()
        self._advance_ticks(self.closed or now - self._opened_at < SETTLE_SECONDS)

    def _take_press(self) -> None:
        if self._unseen:
            self._unseen = False
            self._count()


class SureContact(_Contact):
    """Counts only what a finger did. A burst of edges with no quiet in it is at most one press."""

    def __init__(self, spike_seconds: float = SPIKE_SECONDS) -> None:
        super().__init__(spike_seconds)
        self.proof = PLAYERS_PROOF
        self._burst_began: float | None = None
        self._steadiest = 0.0
        self._counted = False

    @property
    def at_rest(self) -> bool:
        return self._burst_began is None and not self.held_ticks and not self._presses

    @property
    def undecided(self) -> bool:
        """Whether time alone may yet make a press, or end one."""
        return not self.at_rest and not (self.closed and self.held_ticks)

    def change(self, closed: bool, at: float | None) -> None:
        if at is None:
            self._burst_began, self._counted, self._closed_at = None, False, _LONG_AGO
            self._may_yet_count = False
        elif closed != self.closed:
            self._judge(at)
            if closed:
                self._close(at)
            elif self._burst_began is not None:
                self._open(at)
        self.closed = closed

    def take_back_opening(self) -> None:
        if self._may_yet_count:
            self._close(self._closed_at)
        self.closed = True

    def tick(self, now: float) -> None:
        self._judge(now)
        self._advance_ticks(self._counted)

    def _close(self, at: float) -> None:
        self._closed_at = at
        if self._burst_began is None:
            self._burst_began, self._steadiest, self._may_yet_count = at, -1.0, True

    def _open(self, at: float) -> None:
        lasted = at - self._closed_at
        if lasted >= self._spike_seconds:
            self._opened_at, self._steadiest = at, max(self._steadiest, lasted)
        elif self._steadiest < 0:  # A spike neither begins a burst nor prolongs one.
            self._burst_began = None

    def _judge(self, now: float) -> None:
        if self._burst_began is None:
            return
        steady, tap = self.proof
        if self.closed:
            if not self._counted and now - self._closed_at >= steady:
                self._counted = True
                self._count()
        elif now - self._opened_at >= (_RELEASE_SECONDS if self._counted else steady):
            brief = self._opened_at - self._burst_began <= steady + 2 * SETTLE_SECONDS
            if not self._counted and brief and self._steadiest >= tap:
                self._count()
            self._burst_began, self._counted = None, False
