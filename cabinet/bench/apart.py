"""Runs a measurement in a fresh process, with nothing yet imported, cached or allocated."""

import json
import subprocess
import sys
from typing import Any

from cabinet.errors import CabinetError


def run_apart(module: str, *arguments: object) -> Any:
    """The JSON that the module prints when it is run."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    child = subprocess.run(command, capture_output=True, text=True, check=False)
    errors = [line for line in child.stderr.splitlines() if line.startswith("event=error")]
    if child.returncode or errors:  # A frame that raised would look cheap.
        raise CabinetError(f"{module} failed: {errors[0] if errors else child.stderr[-2000:]}")
    return json.loads(child.stdout)
