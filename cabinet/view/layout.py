"""The fixed geometry of the picture."""

from pygame import Rect

WIDTH, HEIGHT = 640, 480
CENTRE = WIDTH // 2

# A CRT may hide everything outside this.
SAFE = Rect(32, 20, 576, 440)
STATUS = Rect(32, 440, 576, 20)
CONTENT = Rect(32, 20, 576, 420)

# The inside of a field's frame, in either game.
WELL_SIZE = (192, 384)
WELL_TOP = 48

SMALL, NORMAL, LARGE, HUGE = "small", "normal", "large", "huge"
LINE_HEIGHT = {SMALL: 16, NORMAL: 26, LARGE: 42, HUGE: 68}
