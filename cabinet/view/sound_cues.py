"""Which effects and which tune go with what is happening in a game."""

from collections.abc import Iterator, Sequence

from cabinet.hardware.audio.speaker import CLEARS, TUNE_SUFFIXES, Audio
from cabinet.view import characters
from cabinet.view.games import look_of
from engine import events as happened
from engine.board import BURYING, OUT, WON, Board
from engine.controls import TICKS_PER_SECOND
from engine.session import PLAY, READY, Session

# A group of this many pieces goes with a blast, and sounds a step further up the chain.
LARGE_GROUP = 10
# Garbage is heard as it hits the stack, this long before its fall is over.
GARBAGE_IMPACT_TICKS = 8
LAST_PUZZLE_TICKS = 10 * TICKS_PER_SECOND

# The ticks of READY in which the tune is opened: calm, then hurried.
_PREPARE_AT = (40, 55)
_LOAD_VOICES_AT = (20, 30)  # By side.
_RIVALS_TUNES = (0, 1, 2, 0, 3, 3)  # The last rival and the master share the fiercest.

Cue = tuple[str, int | None]  # An effect, and the side that it comes from.


def play_events(audio: Audio, session: Session, events: Sequence[happened.Event]) -> None:
    """Call after every tick, even one with no events."""
    two_fields = None not in session.boards
    for name, side in _cues(session, events):
        audio.play(name, side if two_fields else None)
    calls = [(event.side, event.step) for event in events if isinstance(event, happened.Cleared)]
    if session.phase == READY:
        if session.phase_ticks in _PREPARE_AT:
            audio.prepare(_tune(session), session.phase_ticks == _PREPARE_AT[1])
        for board, due in zip(session.boards, _LOAD_VOICES_AT, strict=True):
            if board and session.phase_ticks == due:
                calls.append((board.side, 0))
    for side, step in calls:
        audio.call(side, characters.playing(session, side).sprite, step, panned=two_fields)


def tune_for(session: Session) -> tuple[str | None, bool]:
    """The tune, and whether it hurries. Between rounds the jingles have the stage."""
    if course := session.course:  # Its rounds are too short for the tune to stop at each.
        failed = course.answer_due or session.decided
        hurry = session.phase == PLAY and course.board.time_left <= LAST_PUZZLE_TICKS
        return (None, False) if failed else (_tune(session), hurry)
    if session.phase != PLAY or session.finished:
        return None, False
    left, right = session.boards
    overtime = bool(session.overtime and session.overtime.begun)
    hurry = overtime or _in_danger(session, left) or _in_danger(session, right)
    return _tune(session), hurry


def _tune(session: Session) -> str:
    """It changes with the rival, the round of a match, or the stage of a solo game."""
    if session.rival is not None and (session.ladder or session.facing_master):
        number = _RIVALS_TUNES[session.rival]
    elif session.fighting:
        number = session.round - 1
    else:
        number = stage_of(session)
    return look_of(session.setup.game).tune + TUNE_SUFFIXES[number % len(TUNE_SUFFIXES)]


def stage_of(session: Session) -> int:
    """From 0. Each ten levels or puzzles have their own sky, and a change of tune."""
    if session.course:
        return (session.course.number - 1) // 10
    left, right = session.boards
    return max(left.level if left else 0, right.level if right else 0) // 10


def _in_danger(session: Session, board: Board | None) -> bool:
    if board is None or board.side == session.cpu_side:
        return False
    return board.phase not in (OUT, WON) and board.danger


def _cues(session: Session, events: Sequence[happened.Event]) -> Iterator[Cue]:
    if session.phase == READY and session.phase_ticks == session.phase_length // 4:
        yield "ready", None  # Not at once, when the sound of START is still ringing.
    if session.course and session.phase == PLAY:
        left = session.course.board.time_left
        if session.course.board.pair and left <= LAST_PUZZLE_TICKS and not left % TICKS_PER_SECOND:
            yield "count", None
    if session.phase == PLAY:
        for board in session.boards:
            if board is not None and _garbage_hits(board):
                yield "garbage", board.side
    for event in events:
        yield from _field_cues(session, event)
        yield from _contest_cues(session, event)


def _garbage_hits(board: Board) -> bool:
    return board.phase == BURYING and board.phase_length - board.phase_ticks == GARBAGE_IMPACT_TICKS


def _field_cues(session: Session, event: happened.Event) -> Iterator[Cue]:
    # The CPU steers in silence, so that every click answers a person's own hand.
    match event:
        case happened.Moved(side=side) if side != session.cpu_side:
            yield "move", side
        case happened.Turned(side=side) if side != session.cpu_side:
            yield "turn", side
        case happened.Landed(side=side):
            yield "land", side
        case happened.PairEntered(side=side) if _in_danger(session, session.boards[side]):
            yield "danger", side
        case happened.Cleared(side=side, step=step, largest=largest):
            large = largest >= LARGE_GROUP
            yield CLEARS[min(step + large, len(CLEARS)) - 1], side
            if large:
                yield "blast", side
            if (board := session.boards[side]) and not board.field.filled:
                yield "all_clear", side
        case happened.LevelUp(side=side) | happened.BonusEarned(side=side) if not session.course:
            yield "level_up", side


def _contest_cues(session: Session, event: happened.Event) -> Iterator[Cue]:
    match event:
        case happened.RoundStarted():
            yield "go", None
        case happened.MasterAppeared():
            yield "fanfare", None
        case happened.AttacksGrew() | happened.OvertimeBegan():
            yield "danger", None
        case happened.AttackThrown(side=side):
            yield "throw", side
        case happened.AttacksCollided():
            yield "collide", None
        case happened.RoundOver(winner=winner):
            yield "win" if winner in session.people else "loss", winner
        case happened.PlayerOut(side=side) if not session.fighting:
            yield "loss", side
        case happened.PlayerWon(side=side):
            yield "level_up" if session.course and not session.decided else "win", side
