"""Paying for a game. The books take the credits and open it in one step, on their own thread."""

from functools import partial

from cabinet import log
from cabinet.records.books import plays
from cabinet.records.books.books import Books
from cabinet.records.books.plays import NO_RUN
from cabinet.screens.paid_game import PaidGame
from cabinet.screens.play import Play, winner_stays
from cabinet.screens.playback import screen_for
from cabinet.screens.scene import HOME, Context, Home, Scene, Start
from engine.replay import Recorder
from engine.session import Session
from engine.setup import HARD


class Checkout:
    def __init__(self, context: Context, start: Start, *, first_game: bool) -> None:
        self._context, self._start, self._first_game = context, start, first_game
        self._session = session = Session(start.setup)
        self._opening = Recorder(start.setup).snapshot(session)
        # Before the booking, so that an error here takes no credit.
        screen_for(session)(context.stage, session).paint_ahead()
        before = start.after
        self._run = before.run_now if before else NO_RUN
        self._waiting = before if start.interrupting else None
        # A challenger who has won ends two games by starting theirs.
        self._ending = (before, before.waiting) if before and before.waiting else None
        if self._ending:
            match, beaten = (game.as_it_stands() for game in self._ending)
            job = partial(
                plays.take_over, match=match, beaten=beaten, opening=self._opening, run=self._run
            )
            self._booking = context.records.submit(job)
        else:
            price = context.cashier.price(start.setup.mode) if start.price is None else start.price
            self._booking = context.records.submit(partial(self._pay, price))

    @property
    def done(self) -> bool:
        return self._booking.done()

    def game(self) -> PaidGame | None:
        """Ask once, when it is done. None if the credits fell short, and nothing was taken."""
        records, setup, before = self._context.records, self._start.setup, self._start.after
        play, placings = self._booking.result()
        for ended in self._ending or ():
            ended.close()
        if play is None:
            return None
        log.event("start", game=setup.game, mode=setup.mode, credits=records.state.credits)
        game = PaidGame(
            records, play, self._opening, run=self._run, waiting=self._waiting, fresh=self._session
        )
        if before:
            game.pending_scores = before.pending_scores
        game.pending_scores.add(placings)
        return game

    def first_scene(self, game: PaidGame | None) -> Scene | Home:
        context, start = self._context, self._start
        if game is None:
            return Play(context, self._waiting, count_down=True) if self._waiting else HOME
        context.audio.play("start")
        if self._ending:
            return winner_stays(context, game)
        return Play(context, game, hinted=self._first_game and start.setup.start != HARD)

    def _pay(self, price: int, books: Books) -> tuple[int | None, list[plays.Placing]]:
        interrupts = self._waiting.number if self._waiting else 0
        return plays.start(books, self._opening, price, self._run, interrupts), []
