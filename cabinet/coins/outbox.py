"""Carries batches to the books, so that no reader waits for the disk and none is lost."""

import threading
from collections.abc import Callable
from concurrent.futures import Future

from cabinet import log
from cabinet.coins.events import Batch, Checkpoint, PaymentSink
from cabinet.language import _

_RESEND_SECONDS = 0.25


class Pending:
    on_disk: bool | None = None  # None until the books have it; False if only in their memory.
    answer: Future[bool] | None = None
    resend_at: float = 0.0

    def __init__(self, batch: Batch, posted_at: float, on_stored: Callable[[Batch], None]) -> None:
        self.batch, self.posted_at, self.on_stored = batch, posted_at, on_stored


class Outbox:
    """Safe from any thread. A batch is sent again, under its id, until the books take it."""

    def __init__(self, sink: PaymentSink, clock: Callable[[], float]) -> None:
        self.problem = ""
        self._sink, self._clock = sink, clock
        self._pending: list[Pending] = []
        self._lock = threading.Lock()

    @property
    def is_done(self) -> bool:
        return not self._pending

    def post(self, batch: Batch, on_stored: Callable[[Batch], None]) -> Pending:
        pending = Pending(batch, self._clock(), on_stored)
        with self._lock:
            self._pending.append(pending)
        self.tend()
        return pending

    def waiting(self, name: str) -> list[Pending]:
        """This input's batches that the books have yet to take, oldest first."""
        with self._lock:
            return [pending for pending in self._pending if pending.batch.input == name]

    def checkpoints(self) -> list[Checkpoint] | None:
        """Those in the books, then those on their way. None until the books have been read."""
        with self._lock:
            stored = self._sink.checkpoints()
            coming = [pending.batch.checkpoint for pending in self._pending]
        return None if stored is None else [*stored, *filter(None, coming)]

    def tend(self, *, last_chance: bool = False) -> None:
        if not self._pending:
            return
        with self._lock:
            # A checkpoint stored ahead of an earlier batch would claim that batch's coins.
            held_up: set[str] = set()
            for pending in self._pending:
                batch = pending.batch
                if last_chance or not (batch.checkpoint and batch.input in held_up):
                    self._advance(pending)
                if batch.checkpoint and pending.on_disk is None:
                    held_up.add(batch.input)
            self._pending = [pending for pending in self._pending if pending.on_disk is None]
            if not any(pending.resend_at for pending in self._pending):
                self.problem = ""

    def _advance(self, pending: Pending) -> None:
        try:
            if pending.answer is None and self._clock() >= pending.resend_at:
                pending.answer = self._sink.take(pending.batch)
            if pending.answer is None or not pending.answer.done():
                return
            pending.on_disk = pending.answer.result()
        except Exception as error:
            pending.answer, pending.resend_at = None, self._clock() + _RESEND_SECONDS
            if not self.problem:
                log.exception("acceptor", error)
            self.problem = _("Unexpected {error}: see the log", error=type(error).__name__)
        else:
            pending.on_stored(pending.batch)
