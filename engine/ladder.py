"""The five CPU rivals, and how strongly each plays."""

from engine.setup import DIFFICULTIES

# A mushroom sprite, a frog witch, a stone golem, a fox sorceress and the owl king of the night.
RIVALS = ("PIPKIN", "MURKA", "GRUMBOLD", "VESPERA", "NOCTAVIUS")


def ladder_strength(rival: int, difficulty: int) -> int:
    """At difficulty 4 the rivals have strengths 2 to 6."""
    return max(DIFFICULTIES[0], min(DIFFICULTIES[-1], difficulty - 2 + rival))


def rival_of_strength(strength: int) -> int:
    """Whose face the CPU wears outside the ladder."""
    return (strength - 1) * len(RIVALS) // len(DIFFICULTIES)
