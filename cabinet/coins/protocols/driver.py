"""What a protocol's driver gives, and what it is lent.

A protocol's record names an object with `connect(host, hardware)`, a context manager that gives
a `Driver`. One on a serial port also has `look(source)`, which gives an `InputStatus`.
"""

import contextlib
from collections.abc import Callable, Iterator
from pkgutil import resolve_name
from typing import Any, NamedTuple, Protocol

from cabinet.coins.events import Fault, InputStatus, Offline, Payment
from cabinet.coins.host import IN_FLIGHT_SECONDS, Host, values_of
from cabinet.coins.ports import Port, PortInUse, Ports
from cabinet.settings.inputs import Input


class Coin(NamedTuple):
    """As a device counts it, before its input has made it a payment."""

    value: int
    token: bool = False  # It has no value of its own.
    doubtful: bool = False  # It may be noise. Its value is 0 if that could not be read.


class Driver(Protocol):
    """Joins one device to its input's host, for as long as the device lasts."""

    def step(self) -> None:
        """Do a moment's work, or wait a moment. Raises Offline if the device has gone."""

    def finish(self) -> None:
        """Refuse money, and collect what is already on its way."""


class UsbWire(Protocol):
    @property
    def present(self) -> bool: ...

    @property
    def closed(self) -> bool: ...

    def close(self) -> None: ...


WatchUsb = Callable[[str, Callable[[float, bool], None]], UsbWire]


class Hardware:
    def __init__(self, pin_factory: Any, watch_usb: WatchUsb | None) -> None:
        self.pin_factory = pin_factory  # May be None at first, and set once the pins work.
        self.watch_usb, self.ports = watch_usb, Ports()


def probe(source: Input) -> InputStatus | None:
    """A look at a device that neither enables nor reads a coin. None if only money can tell."""
    try:
        return resolve_name(source.facts.driver).look(source) if source.is_serial else None
    except Offline as error:
        in_use = isinstance(error, PortInUse)
        return InputStatus(source.name, source.kind, problem=str(error), in_use=in_use)


_STEP_SECONDS = 0.05
_LONGEST_MESSAGE_SECONDS = 1.0


class Decoder(Protocol):
    hint: str

    @property
    def mid_message(self) -> bool: ...

    def feed(self, data: bytes, now: float) -> list[Coin | Fault]: ...


class Listener(NamedTuple):
    decoder: Callable[[Input], Decoder]
    identity: Callable[[Input], str]  # It cannot be asked, so this says what it is taken for.

    @contextlib.contextmanager
    def connect(self, host: Host, hardware: Hardware) -> Iterator[Driver]:
        source = host.source
        decoder = self.decoder(source)
        with hardware.ports.alone(source) as port:
            host.describe(self.identity(source), _listed(source))
            yield _ListeningDriver(port, decoder, host)

    def look(self, source: Input) -> InputStatus:
        self.decoder(source)
        with Ports().alone(source) as port:
            status = InputStatus(source.name, source.kind, online=True, hint=port.hint)
        return status._replace(identity=self.identity(source), values=values_of(_listed(source)))


def _listed(source: Input) -> list[Payment]:
    return [Payment(value, source.kind) for value in source.accept]


class _ListeningDriver:
    def __init__(self, port: Port, decoder: Decoder, host: Host) -> None:
        self._port, self._decoder, self._host = port, decoder, host
        self._between_messages_at = host.clock()
        host.mid_payment = self._is_mid_message
        host.go_online()

    def step(self) -> None:
        try:
            data = self._port.read(_STEP_SECONDS)
        except Offline:
            self._decode(b"", float("inf"))  # A short frame may be waiting for quiet.
            raise
        self._host.trace.received(data)
        self._decode(data, self._host.clock())

    def finish(self) -> None:
        until = self._host.clock() + IN_FLIGHT_SECONDS
        while self._host.clock() < until or self._is_mid_message():
            self.step()
            self._host.tend()
        self.step()  # This thread may have been kept waiting for all of that time.
        self._decode(b"", float("inf"))

    def _is_mid_message(self) -> bool:
        began = self._between_messages_at
        return self._decoder.mid_message and self._host.clock() - began < _LONGEST_MESSAGE_SECONDS

    def _decode(self, data: bytes, now: float) -> None:
        events: list[Payment | Fault] = []
        doubtful = []
        for event in self._decoder.feed(data, now):
            if isinstance(event, Fault):
                events.append(event)
            elif event.doubtful:
                doubtful.append(self._payment(event))
            else:
                events.append(self._payment(event))
        if not self._decoder.mid_message:
            self._between_messages_at = self._host.clock()
        self._host.hint(self._decoder.hint or self._port.hint)
        self._host.deliver(events, doubtful=doubtful)

    def _payment(self, coin: Coin) -> Payment:
        """The device has kept the coin, so it counts whether or not it is listed."""
        source = self._host.source
        if coin.token:
            return Payment(source.value, source.kind if source.value else "token")
        if coin.value:
            self._host.saw(Payment(coin.value, source.kind))
        return Payment(coin.value, source.kind)
