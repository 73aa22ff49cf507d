"""Every tunable timing and deal rate, in one table for each rules version. Times are in ticks.

Replays name their rules version. To change a figure, add a version; never edit an old one.
"""

from typing import NamedTuple


class Timings(NamedTuple):
    # A session
    ready: int = 120
    round_over: int = 180
    longest_game: int = 4 * 60 * 60 * 60  # bounds a replay's size and the time to check it
    # A pair
    repeat_delay: int = 8
    repeat_interval: int = 2
    hurried_row: int = 2
    swap_window: int = 20
    most_lifts: int = 8
    most_lost_pairs: int = 10  # whole and in a row; a stuck stick could lose them for ever
    # Between pairs
    entry_delay: int = 6
    drop_start: int = 5  # a lone half takes this, and a tick for each row that it falls
    garbage_fall: int = 30
    # Twin Stars
    stars_rest: int = 24
    stars_stall: int = 600
    stars_step: int = 42
    stars_most_garbage: int = 24
    stars_in_five_pairs: int = 3
    stars_favourite_weight: int = 3
    stars_colour_levels: tuple[int, ...] = (50, 80)  # each brings one more colour
    stars_solo_rows: tuple[tuple[int, int], ...] = (  # by difficulty: a row at level 1, and at 100
        (60, 10),
        (52, 8),
        (46, 6),
        (40, 4),
        (34, 4),
        (28, 3),
        (22, 3),
        (16, 2),
    )
    stars_versus_rows: tuple[int, int] = (40, 4)  # a row as a round starts, and at its quickest
    stars_versus_ramp: int = 4 * 60 * 60
    # Hex Chain
    hex_rest: int = 12
    hex_most_garbage: int = 42
    hex_first_pace: int = 150
    hex_pace_pairs: int = 8
    hex_row_limits: tuple[int, int] = (6, 48)
    hex_step_limits: tuple[int, int] = (25, 60)


RULES_VERSION = 1
TIMINGS = {1: Timings()}
