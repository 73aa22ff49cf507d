"""`cabinet run`: the kiosk."""

import argparse
import gc
import os
import sys
from contextlib import closing
from pathlib import Path

from cabinet.cli.options import add_places, stop_on_signals
from cabinet.errors import CabinetError
from cabinet.hardware.pacing import THREAD_TURN_SECONDS
from cabinet.kiosk import heap


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_places(parser)


def run(arguments: argparse.Namespace) -> int:
    if os.path.isfile(arguments.state):  # noqa: PTH113 (pathlib raises for a closed folder)
        raise CabinetError(f"--state must be a folder, and {arguments.state} is a file")
    stopping = stop_on_signals()
    sys.setswitchinterval(THREAD_TURN_SECONDS)
    heap.share_between_threads()

    gc.disable()  # Start-up makes no garbage worth looking for. The first frame turns it on again.

    # Imported in this order, coins count while pygame and the scenes are still loading.
    from cabinet.kiosk.backend import Backend
    from cabinet.records.writer import PATIENCE_SECONDS

    in_memory = os.environ.get("RUNTIME_DIRECTORY")  # systemd keeps it across a restart.
    rescue = Path(in_memory, "unstored") if in_memory else None
    with closing(
        Backend(arguments.config, arguments.state, disk_patience=PATIENCE_SECONDS, rescue=rescue)
    ) as backend:
        from cabinet.kiosk.loop import Kiosk

        with closing(Kiosk(backend, stopping)) as kiosk:
            kiosk.run()
    return 0
