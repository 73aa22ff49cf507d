"""The ccTalk device on a pseudo-terminal."""

import time
from pathlib import Path
from typing import Any

from cabinet.coins.simulators.cctalk_device import CcTalkDevice
from cabinet.coins.simulators.terminal import Simulator


class CcTalkSimulator(Simulator):
    """`traits` are CcTalkDevice's fields; set them on `device` to inject faults later."""

    def __init__(self, link: Path | None = None, **traits: Any) -> None:
        self.device = CcTalkDevice(time.monotonic, **traits)
        super().__init__(link)

    @property
    def accepting(self) -> bool:
        return self.device.accepting

    @property
    def kept(self) -> list[int]:
        return self.device.kept

    def insert(self, value: int = 100) -> bool:
        with self._lock:
            return self.device.insert(value)

    def report_error(self, code: int) -> None:
        with self._lock:
            self.device.report_error(code)

    def reset(self) -> None:
        with self._lock:
            self.device.reset()

    def _answer(self, data: bytes) -> bytes:
        return self.device.exchange(data)
