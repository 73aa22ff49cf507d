"""Every wire's contacts, gathered each tick into what the panel did."""

import math
from collections.abc import Callable, Iterator

from cabinet.hardware.panel import wires
from cabinet.hardware.panel.contacts import (
    OPERATORS_PROOF,
    PLAYERS_PROOF,
    SPIKE_SECONDS,
    QuickContact,
    SureContact,
)
from cabinet.hardware.panel.switches import NOTHING, OPERATORS_OWN, Inputs, WireEdge

WINDOW = "window "  # Before a switch's name, it makes the wire of a window's key.

_ALWAYS_SURE = frozenset(("p1_start", "p2_start", *OPERATORS_OWN))
_SURE_OUTSIDE_PLAY = _ALWAYS_SURE | {"p1_a", "p2_a"}  # A confirms a purchase.
_REPEAT_AFTER, _REPEAT_EVERY = 20, 5


class _Wire:
    def __init__(self, name: str) -> None:
        # An encoder samples its switches, so nothing as short as a spike comes from one.
        spike_seconds = 0.0 if wires.pin_of(name) is None else SPIKE_SECONDS
        self.quick, self.sure = QuickContact(spike_seconds), SureContact(spike_seconds)
        self.in_window = name.startswith(WINDOW)
        self.is_key = not self.in_window and wires.is_keyboard_key(name)
        self.changed_at = float("-inf")


class Presses:
    def __init__(self, switch_at: Callable[[str], str | None]) -> None:
        self._switch_at = switch_at
        self._wires: dict[str, _Wire] = {}
        self._waiting: list[WireEdge] = []
        self._active: dict[str, _Wire] = {}
        self._sure = _SURE_OUTSIDE_PLAY

    def add(self, edge: WireEdge) -> None:
        self._waiting.append(edge)

    def _take_edges(self, until: float) -> None:
        edges, self._waiting, early_for = self._waiting, [], set()
        for edge in edges:
            if edge.wire in early_for or (edge.at is not None and edge.at > until):
                early_for.add(edge.wire)  # A wire's edges keep their order.
                self._waiting.append(edge)
            else:
                self._take(edge)

    def _take(self, edge: WireEdge) -> None:
        name, closed, at, amends = edge
        wire = self._wires.get(name) or self._wires.setdefault(name, _Wire(name))
        if name not in self._active:
            self._active[name] = wire
            proof = OPERATORS_PROOF if self._switch_at(name) in OPERATORS_OWN else PLAYERS_PROOF
            # An I-PAC sends START 1 as one brief stroke, when the button is let go.
            wire.sure.proof = proof._replace(tap=0.0) if wire.is_key else proof
        if at is not None:
            at = wire.changed_at = max(at, wire.changed_at)
            if amends:
                wire.quick.take_back_opening()
                wire.sure.take_back_opening()
        wire.quick.change(closed, at)
        wire.sure.change(closed, at)

    def tick(self, now: float, quick_buttons: bool, behind: float) -> Inputs:
        """The ticks that follow a slow frame are `behind`, or a nudge would last for them all."""
        now -= behind
        if self._waiting:
            self._take_edges(until=now if behind else math.inf)
        self._sure = _ALWAYS_SURE if quick_buttons else _SURE_OUTSIDE_PLAY
        if not self._active:
            return NOTHING
        switches: dict[str, int] = {}
        tapped, held = [], {}
        for name, wire in list(self._active.items()):
            wire.quick.tick(now)
            wire.sure.tick(now)
            switch = self._switch_at(name)
            ticks = (wire.sure if self._needs_proof(wire, switch) else wire.quick).held_ticks
            if switch and ticks:
                switches[switch] = min(ticks, switches.get(switch, ticks))
            if wire.quick.held_ticks == 1 and not wire.in_window:
                tapped.append(name)
            if wire.sure.held_ticks and not wire.in_window:
                held[name] = wire.sure.held_ticks
            if wire.quick.at_rest and wire.sure.at_rest:
                del self._active[name]
        return Inputs(
            held=frozenset(switches),
            pressed=frozenset(switch for switch, ticks in switches.items() if ticks == 1),
            repeated=frozenset(switch for switch, ticks in switches.items() if _repeats(ticks)),
            wires_held=frozenset(held),
            wires_pressed=frozenset(tapped),
            wires_confirmed=frozenset(name for name, ticks in held.items() if ticks == 1),
        )

    def is_undecided(self, switch: str) -> bool:
        return any(
            self._switch_at(name) == switch
            and self._needs_proof(wire, switch)
            and wire.sure.undecided
            for name, wire in self._active.items()
        )

    def closed_wires(self) -> Iterator[str]:
        return (name for name, wire in self._wires.items() if wire.quick.closed)

    def _needs_proof(self, wire: _Wire, switch: str | None) -> bool:
        return switch in self._sure and not wire.in_window


def _repeats(ticks: int) -> bool:
    return ticks == 1 or (ticks >= _REPEAT_AFTER and ticks % _REPEAT_EVERY == 0)
