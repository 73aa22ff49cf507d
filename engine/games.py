"""The games, by name."""

from engine.hex.game import GAME as HEX
from engine.stars.game import GAME as STARS

GAMES = {"stars": STARS, "hex": HEX}
