"""Options that several commands share."""

import argparse
from collections.abc import Callable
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


def add_action(
    actions: "argparse._SubParsersAction[argparse.ArgumentParser]",
    name: str,
    action: Callable[[argparse.Namespace], None],
    summary: str,
) -> argparse.ArgumentParser:
    """Add a word that follows a command, as `show` follows `settings`."""
    parser = actions.add_parser(name, help=summary, description=summary)
    parser.set_defaults(action=action)
    add_places(parser, nested=True)
    return parser
