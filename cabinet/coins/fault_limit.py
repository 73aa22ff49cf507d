"""Keeps a fault that repeats for days from filling the disk."""

from collections import Counter

from cabinet.coins.reports import Fault

BURST = 10
REFILL_SECONDS = 600.0


class FaultLimit:
    """Lets through a burst of each kind, then one every ten minutes with a count of the rest."""

    def __init__(self) -> None:
        self._rested_at: dict[str, float] = {}  # When each kind has its whole burst again.
        self._held_back: Counter[str] = Counter()

    def admit(self, fault: Fault, now: float) -> Fault | None:
        rested_at = max(now, self._rested_at.get(fault.kind, now))
        if rested_at - now > (BURST - 1) * REFILL_SECONDS:
            self._held_back[fault.kind] += 1
            return None
        self._rested_at[fault.kind] = rested_at + REFILL_SECONDS
        if skipped := self._held_back.pop(fault.kind, 0):
            return Fault(fault.kind, f"{fault.detail} (and {skipped} more not listed)")
        return fault
