"""One `key=value` line an event on standard error, so that the journal can be searched."""

import contextlib
import json
import re
import sys

_BARE_WORD = re.compile(r"[\w.,:/+@-]+")


def event(kind: str, /, **fields: object) -> None:
    """Log one event. Safe from any thread."""
    words = [f"event={kind}", *(f"{key}={_word(value)}" for key, value in fields.items())]
    # A broken log must not take the cabinet down with it.
    with contextlib.suppress(OSError, ValueError):
        sys.stderr.write(" ".join(words) + "\n")
        sys.stderr.flush()


def exception(where: str, error: BaseException) -> None:
    """Log an unexpected error, with its traceback kept on the one line."""
    import traceback

    trace = "".join(traceback.format_exception(error))
    event("error", where=where, error=repr(error), traceback=trace)


def _word(value: object) -> str:
    text = str(value)
    return text if _BARE_WORD.fullmatch(text) else json.dumps(text)
