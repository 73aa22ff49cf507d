"""One player's controls for one tick: an int of the switches that are held."""

TICKS_PER_SECOND = 60

UP = 1
DOWN = 2
LEFT = 4
RIGHT = 8
A = 16  # turns the pair anticlockwise
B = 32  # turns the pair clockwise
ALL = UP | DOWN | LEFT | RIGHT | A | B

Controls = tuple[int, int]  # side 0, side 1
