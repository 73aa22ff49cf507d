"""CPU players, which produce the same controls as a person."""
