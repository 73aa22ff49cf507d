"""Options that several commands share."""

import argparse
from pathlib import Path

from cabinet import paths


def add_places(parser: argparse.ArgumentParser, *, nested: bool = False) -> None:
    """Add `--config` and `--state`. A `nested` action keeps what its command was given."""
    for flag, metavar, default, what in (
        ("--config", "FILE", paths.default_config(), "the settings file"),
        ("--state", "DIR", paths.default_state(), "the folder of records"),
    ):
        parser.add_argument(
            flag,
            metavar=metavar,
            type=Path,
            default=argparse.SUPPRESS if nested else default,
            help=f"{what} (default: {default})".replace("%", "%%"),
        )
