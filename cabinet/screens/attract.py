"""The cabinet at rest: attract's pages in a loop, and the title that waits for START."""

from collections.abc import Callable, Iterator

from cabinet.hardware.panel.switches import Inputs
from cabinet.language import _
from cabinet.screens.scene import HOME, SECOND, Context, Next, Scene
from cabinet.screens.title import TitleScreen, expect_title
from cabinet.screens.venue import order_sign
from cabinet.view import backdrop
from cabinet.view.games import look_of

_TITLE_TICKS = 8 * SECOND
_SIGN_TICKS = 6 * SECOND
_IDLE_TICKS = 20 * SECOND
_TURN_TICKS = 2  # A page is made in one frame, has its ground painted in the next, and then shows.


class Page:
    def __init__(
        self,
        name: str,
        ticks: int,
        draw: Callable[[int], None],
        paint_ahead: Callable[[], None] = lambda: None,
    ) -> None:
        self.name, self.draw, self.paint_ahead = name, draw, paint_ahead
        self.age = 0
        self._ticks = ticks

    def tick(self) -> bool:
        """False at the page's last frame."""
        self.age += 1
        return self.age < self._ticks - 1

    def tune(self) -> tuple[str | None, bool]:
        return "title", False


class Attract(Scene):
    name = "attract"
    ends_at_pause = True
    idle = True
    page: Page
    _coming: Page | None
    _turning = 0

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._rewind()

    def tick(self, inputs: Inputs) -> Next:
        cashier = self.context.cashier
        side = inputs.side_pressing("start")
        if side is not None and not cashier.missing():
            return open_select(self.context, inputs)
        if cashier.credit_arrived:
            return HOME
        if cashier.coin_arrived or (side is not None and self.page.name != "title"):
            self._rewind()  # The title says what there is still to pay.
        elif self._coming:
            self._turning += 1
            if self._turning == _TURN_TICKS:
                self.page, self._coming = self._coming, None
        elif not self.page.tick() or inputs.side_pressing("right") is not None:
            self._coming, self._turning = next(self._pages), 0
        return None

    def draw(self) -> None:
        self.page.draw(self.page.age)
        if self._coming:
            if self._turning:
                self._coming.paint_ahead()
        elif self.page.age and not self.context.stage.has_painted:
            expect_title(self.context.stage)  # A coin may come in any frame.

    def tune(self) -> tuple[str | None, bool]:
        return self.page.tune()

    @property
    def shows_price(self) -> bool:
        return self.page.name == "title"

    def invites_start(self, side: int) -> bool:
        return not self.context.cashier.missing()

    def _rewind(self) -> None:
        self._pages = _loop(self.context)
        self.page, self._coming = next(self._pages), None


class Title(Scene):
    name = "title"
    music = "title"
    ends_at_pause = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._paint = title_painter(context)
        self._gives_way_at = _IDLE_TICKS

    def tick(self, inputs: Inputs) -> Next:
        cashier = self.context.cashier
        if cashier.missing() or self.age >= self._gives_way_at:
            return Attract(self.context)
        if inputs.side_pressing("start") is not None:
            return open_select(self.context, inputs)
        if cashier.coin_arrived or cashier.credit_arrived:
            self._gives_way_at = self.age + _IDLE_TICKS
        return None

    def draw(self) -> None:
        self._paint(self.age)
        if self.age:
            first_game = look_of(self.context.settings.game.games[0])
            backdrop.expect_sky(self.context.stage, first_game.skies.select)

    @property
    def shows_price(self) -> bool:
        return True

    def invites_start(self, side: int) -> bool:
        return not self.context.cashier.missing()


def title_painter(context: Context) -> Callable[[int], None]:
    """Draws the title at a given age, with the prompt and the price as they then stand."""
    screen = TitleScreen(context.stage, context.settings.game.games)

    def paint(age: int) -> None:
        free = context.settings.money.free_play
        prices = (("", _("FREE PLAY")),) if free else context.cashier.price_list.prices
        menu = _("HOLD A FOR THE MENU") if free and context.settings.cabinet.home else ""
        screen.draw(age, context.cashier.prompt, prices, context.cashier.whats_on or menu)

    return paint


def title_and_sign(context: Context) -> Iterator[Page]:
    ordered = order_sign(context)
    yield Page("title", _TITLE_TICKS, title_painter(context))
    if sign := ordered():
        yield Page("venue", _SIGN_TICKS, sign.draw)


def open_select(context: Context, inputs: Inputs) -> Scene:
    from cabinet.screens.select import Select

    return Select(context, inputs)


def _loop(context: Context) -> Iterator[Page]:
    while True:
        for game in context.settings.game.games:
            yield from title_and_sign(context)
            # Imported here, so that the first frame waits for no page but the title.
            from cabinet.screens.attract_pages import PAGES

            for pages in PAGES:
                yield from pages(context, game)
