"""The root of the errors that a person can mend."""


class CabinetError(Exception):
    """Shown as one message, never as a traceback; a command exits with status 2."""
