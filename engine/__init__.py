"""The rules of the games: pure, deterministic and whole-numbered."""
