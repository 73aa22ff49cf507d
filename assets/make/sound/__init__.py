"""A small FM synthesiser, and the tunes and effects written for it."""
