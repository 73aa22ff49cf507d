"""A CPU player. It sees the fields, the previews and the attacks, and holds switches."""

from pkgutil import resolve_name

from engine import retired, rng
from engine.board import Board
from engine.cpu.hands import Hands
from engine.cpu.judge import UNKIND, Outlook
from engine.cpu.master import Master
from engine.cpu.plan import Sight
from engine.cpu.reach import columns_in_reach, spare_ticks
from engine.cpu.search import Search, Spot
from engine.cpu.strengths import STRENGTHS, Strength
from engine.cpu.thinking import Thinker
from engine.ladder import MASTER, MASTER_RIVAL, STYLES, rival_of_strength
from engine.pair import Pair
from engine.retired.rivals import Temper
from engine.session import PLAY, Session

EFFORT_A_TICK = 110

_STRONGEST = max(STRENGTHS)
_FIRST_LOOK = 8  # ticks allowed for ranking one pair's placings
_LONGEST_THOUGHT = 40


class CpuPlayer:
    def __init__(self, strength: int, seed: int) -> None:
        self.strength = strength
        self._dice = rng.Rng(seed, rng.CPU)
        self._turn: _Turn | None = None
        self._master: Master | None = None
        self._temper = Temper()

    def controls(self, session: Session, side: int) -> int:
        """The switches to hold in this tick. Call it once a tick."""
        board = session.boards[side]
        if board is None or session.phase != PLAY:
            return 0
        game = session.game
        opponent = session.boards[1 - side] if session.fighting else None
        if self.strength == MASTER and game.master:
            self._master = self._master or Master(resolve_name(game.master), game.rule)
            return self._master.controls(Sight(board, opponent, session.attacks))
        if board.pair is None:
            return 0
        if self._turn is None or self._turn.pair is not board.pair:
            strength, outlook = self._mind(session, board, opponent)
            search = Search(game.judge(outlook), board.grid)
            self._turn = _Turn(board, board.pair, search, strength, self._dice)
            return 0
        return self._turn.controls()

    def _mind(
        self, session: Session, board: Board, opponent: Board | None
    ) -> tuple[Strength, Outlook]:
        """How it will play this pair."""
        number = min(self.strength, _STRONGEST)
        if session.setup.rules_version <= retired.LAST_VERSION:
            strength = self._temper.strength(number, opponent)
            return strength, outlook_of(session, board, strength.ambition)
        strength = STRENGTHS[number]
        if opponent:
            strength = strength.keeping_up_with(opponent.pair_ticks)
        own = session.rival if board.side == session.cpu_side else None
        style = STYLES[rival_of_strength(number) if own in (None, MASTER_RIVAL) else own]
        ambition = min(strength.ambition + style.patience, style.longest)
        outlook = outlook_of(session, board, ambition)
        return strength, outlook._replace(style=style, growth=board.growth)


def outlook_of(session: Session, board: Board, ambition: int) -> Outlook:
    coming = sum(attack.amount * (-1, 1)[attack.side != board.side] for attack in session.attacks)
    opponent = session.boards[1 - board.side]
    if opponent and session.fighting:
        coming += opponent.energy
    garbage = max(0, coming) * board.growth // session.game.attack_per_garbage
    threat = board.waiting_garbage + garbage
    return Outlook(session.fighting, threat, board.field.filled.bit_count(), ambition)


class _Turn:
    """One pair: think for as long as its fall allows, then steer."""

    def __init__(
        self, board: Board, pair: Pair, search: Search, strength: Strength, dice: rng.Rng
    ) -> None:
        self.pair = pair
        self._search = search
        self._strength = strength
        self._dice = dice
        self._ticks = 0
        self._hands: Hands | None = None
        speed, interval = board.speed, strength.press_interval
        columns = columns_in_reach(pair, speed, max(strength.reaction, _FIRST_LOOK), interval)
        self._deadline = min(spare_ticks(pair, speed, columns, interval), _LONGEST_THOUGHT)
        self._thinker = Thinker(EFFORT_A_TICK)
        self._thinker.thought = search.think(
            board.field, pair.pieces, columns, board.previews[0], strength.width
        )

    def controls(self) -> int:
        if self._hands is None:
            self._ticks += 1
            thinker, strength = self._thinker, self._strength
            thinker.tick()
            if self._search.options and self._ticks >= self._deadline:
                thinker.thought = None
            if thinker.thought or self._ticks < strength.reaction:
                return 0
            self._hands = Hands(self._choose(), strength.press_interval, strength.linger)
        return self._hands.controls(self.pair)

    def _choose(self) -> Spot:
        strength, options = self._strength, self._search.options
        if self._dice.below(100) < strength.mistakes:
            fumbles = [
                option.spot
                for option in strength.fumbles(options, self.pair.grid, strength.stray)
                if not option.fatal and option.gain != UNKIND
            ]
            if fumbles:
                return fumbles[self._dice.below(len(fumbles))]
        return self._search.best
