"""Runs one scene at a time, takes payment between them, and catches them when they fall."""

from importlib import import_module
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from cabinet import log
from cabinet.hardware.pacing import CHORE_TICKS
from cabinet.hardware.panel.controls import ScanMode
from cabinet.hardware.panel.switches import SWITCHES, Inputs
from cabinet.kiosk.backend import Backend
from cabinet.operator.access import HoldTimer, opens_from_panel
from cabinet.screens.attract import Attract, Title
from cabinet.screens.closed import Closed
from cabinet.screens.scene import HOME, SECOND, Context, GameScene, Home, Next, Scene, Start
from cabinet.view.overlays import NoticeBox, Status, StatusBar, draw_last_resort
from engine.games import GAMES

if TYPE_CHECKING:
    from cabinet.operator.menu.scene import Service
    from cabinet.screens.checkout import Checkout

_TICKS_A_PRICE = 3 * SECOND
_SAME_ERROR_LOGGED_EVERY = 60 * SECOND
_VISIT_GAP = 90 * SECOND  # With no play for so long, the next game is taken to be someone's first.


def load_other_scenes() -> None:
    """The first frame imports only what it shows. The rest must not wait for a player's press."""
    for name in "attract_pages", "select", "checkout", "resume", "puzzle_page":
        import_module(f"cabinet.screens.{name}")
    for game in GAMES.values():
        if game.master:
            resolve_name(game.master)


class Director:
    def __init__(self, context: Context, backend: Backend) -> None:
        self._context, self._backend = context, backend
        self._status_bar, self._notices = StatusBar(context.stage), NoticeBox(context.stage)
        self._checkout: Checkout | None = None
        self._menu: Service | None = None
        self._paused: Scene | None = None  # Behind the service menu.
        self._hold = HoldTimer()
        self._switches_used: set[str] = set()
        self._ticks = self._visit_ends = 0
        self._last_error = ("", 0)
        self._status = Status()
        self._status_as_of: object = None
        self.has_failed = False
        self.key_help = ""
        self.scene: Scene
        if saved := context.records.state.saved_game:
            from cabinet.screens.resume import offer_saved

            self.scene = offer_saved(context, saved)
        else:
            self.scene = Attract(context)

    @property
    def in_menu(self) -> bool:
        return self.scene is self._menu

    @property
    def scan_mode(self) -> ScanMode:
        if self._menu and self.in_menu:
            return self._menu.page.scan_mode
        awaiting_setup = self.scene.idle and self._backend.first_boot.any_button_starts_setup
        return ScanMode.EVERY_DEVICE if awaiting_setup else ScanMode.ASSIGNED

    def tick(self, inputs: Inputs) -> None:
        context = self._context
        self._ticks += 1
        inputs = self._backend.first_boot.vet(inputs, in_menu=self.in_menu)
        self._switches_used |= inputs.pressed
        service = self._menu if self.scene is self._menu else None
        cashier = context.cashier
        cashier.tick(inputs, testing_switches=bool(service and service.page.takes_every_switch))
        cashier.tend_acceptor(
            in_service=bool(service), testing=bool(service and service.page.tests_coins)
        )
        try:
            if cashier.coin_arrived or cashier.credit_arrived:
                context.audio.play("credit" if cashier.credit_arrived else "coin", always=True)
            self._advance(inputs, in_service=bool(service))
            if context.hours.closed and isinstance(self.scene, Attract | Title):
                self.scene = Closed(context)
            context.records.idle = self.scene.idle
            context.audio.muted = self.scene.idle and not context.settings.sound.demo_sound
            context.audio.music(*self.scene.tune())
            if self._backend.panel.lamps.fitted:
                self._backend.panel.lamps.show(*self.scene.lamps(self._ticks))
        except Exception as error:
            self._recover(error)

    def draw(self) -> None:
        stage = self._context.stage
        try:
            stage.begin_frame()
            self.scene.draw()
            self._draw_status()
            stage.end_frame()
            if self._ticks and not stage.has_painted:  # A screen's first frame has enough to do.
                stage.warm_up()
        except Exception as error:
            stage.begin_frame()
            draw_last_resort(stage.picture, self._context.records.state.credits, error)
            stage.end_frame()
            self._recover(error)

    def save(self) -> None:
        self.scene.save()

    def _advance(self, inputs: Inputs, *, in_service: bool) -> None:
        if self._checkout:
            if self._checkout.done:
                self._begin(self._checkout)
        elif not in_service and ("test" in inputs.pressed or self._held_for_menu(inputs)):
            self._open_service(by_test="test" in inputs.pressed)
        else:
            self.scene.age += 1
            if self.scene.in_play:
                self._visit_ends = self._ticks + _VISIT_GAP
            self._go(self.scene.tick(inputs))

    def _held_for_menu(self, inputs: Inputs) -> bool:
        if self.scene.in_play or not (held := self._hold.finished(inputs)):
            return False
        if self.scene.idle and self._backend.first_boot.any_button_starts_setup:
            return True
        waiting = self.scene.idle or self.scene.name in ("title", "paused")
        return waiting and "p1_a" in held and opens_from_panel(self._backend.settings)

    def _go(self, destination: Next) -> None:
        if destination is None:
            return
        if self._paused:
            paused, self._paused, self._menu = self._paused, None, None
            destination = paused.after_pause()
        if isinstance(destination, Start):
            from cabinet.screens.checkout import Checkout

            self._checkout = Checkout(
                self._context, destination, first_game=self._ticks >= self._visit_ends
            )
        elif isinstance(destination, Home):
            self._context.records.note_switches_used(self._switches_used.intersection(SWITCHES))
            self._switches_used.clear()
            self.scene = (Attract if self._context.cashier.missing() else Title)(self._context)
        else:
            self.scene = destination

    def _begin(self, checkout: "Checkout") -> None:
        from cabinet.screens.resume import Resume

        self._checkout = None
        if game := checkout.game():
            self.scene = Resume(self._context, game)  # It holds the game, should Play fail to open.
        self._go(checkout.first_scene(game))

    def _open_service(self, *, by_test: bool) -> None:
        # The pages are imported late, since the first frame has no need of them.
        from cabinet.operator.menu.page import MenuContext
        from cabinet.operator.menu.scene import Service

        self.save()
        backend, context = self._backend, self._context
        parts = MenuContext(
            backend.actions,
            lambda: backend.settings,
            backend.records,
            backend.cashier,
            backend.hours,
            backend.clock,
            backend.access,
            backend.first_boot,
            backend.health,
            backend.door,
            backend.panel,
            context.stage,
            context.audio,
            by_test,
        )
        at_rest = isinstance(self.scene, Attract | Title)
        self._menu = Service(context, parts, at_rest=at_rest)
        self._paused, self.scene = self.scene, self._menu

    def _recover(self, error: Exception) -> None:
        """Treat an error like a power cut: an open game is offered back from its last save."""
        failed, self.has_failed = self.scene, True
        last_error, logged_at = self._last_error
        if repr(error) != last_error or self._ticks - logged_at > _SAME_ERROR_LOGGED_EVERY:
            self._last_error = (repr(error), self._ticks)
            log.exception(failed.name, error)
            self._context.records.fault("error", f"In {failed.name}: {error!r}")
        try:
            if isinstance(failed, GameScene) and failed.game.is_open:
                from cabinet.screens.resume import Resume

                failed.game.note_failure()
                self.scene = Resume(self._context, failed.game)
            else:
                self._go(HOME)
        except Exception:  # Even the title will not open. It is tried again with the next error.
            self.scene = failed

    def _draw_status(self) -> None:
        context, scene = self._context, self.scene
        if scene.idle and not isinstance(scene, Closed):
            self._notices.draw(self._backend.notices())
        if not scene.shows_status:
            return
        as_of = scene, context.records.state, context.settings, self._ticks // CHORE_TICKS
        if not scene.in_play or as_of != self._status_as_of:
            self._status_as_of, self._status = as_of, self._status_now()
        self._status_bar.draw(self._status)

    def _status_now(self) -> Status:
        context, scene = self._context, self.scene
        state, prices, aside = context.records.state, context.cashier.price_list, scene.status_words
        lines = [] if scene.shows_price else prices.lines()
        if scene.idle or scene.shows_price:
            on_now = "" if scene.shows_price else context.cashier.whats_on
            lines += filter(None, (on_now, context.cashier.ways_to_pay))
        lines = lines or [""]
        return Status(
            state.credits,
            prices.part_paid,
            context.settings.money.free_play,
            "" if aside else lines[self._ticks // _TICKS_A_PRICE % len(lines)],
            state.coins_taken,
            context.cashier.warning,
            self.key_help,
            context.cashier.prompt if scene.idle and not scene.shows_price else aside,
        )
