"""Keeps memory flat over months. The two C calls are glibc's own, so they may be missing."""

import ctypes
import gc

_M_ARENA_MAX = -8


def share_between_threads() -> None:
    """Call before any thread starts. Else each has a heap, whose top is never given back."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def give_back() -> None:
    """Free what games have left, and the holes of their sprites and voices."""
    gc.collect()  # Left alone, a full collection is hours away, and may come in mid-game.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
