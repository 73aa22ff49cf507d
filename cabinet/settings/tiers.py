"""Settings that hold money: the prices, and what an input's coins are worth."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from cabinet.language import _
from cabinet.settings.amounts import Amount, TypedNumber, minor_units
from cabinet.settings.kinds import ListOf, Section, Whole

MOST_TIERS = 6
MOST_CREDITS = 99
POSITIONS = range(1, 17)
_LONGEST_TEXT = 500


class Tier(Section):
    """One price."""

    pay: str  # In the currency's main unit, as `Amount` reads it.
    credits: int


class Tiers:
    allowed = f"a list of up to {MOST_TIERS} prices, such as [{{ pay = 1.00, credits = 1 }}]"

    def read(self, typed: object) -> tuple[Tier, ...]:
        """Cheapest first."""
        if isinstance(typed, str):
            typed = _from_text(typed)
        items = typed if isinstance(typed, list | tuple) else [typed]
        if len(items) > MOST_TIERS:
            raise ValueError(f"there are {len(items)}")
        return tuple(sorted(map(_tier, items), key=lambda tier: Decimal(tier.pay)))


def tier_problems(tiers: Sequence[Tier], currency: str) -> Iterator[str]:
    """What is wrong with these prices in this currency."""
    if tiers and not currency:
        yield _('needs money.currency, such as "EUR"')
        return
    cheaper: Tier | None = None
    for tier in tiers:
        try:
            minor_units(tier.pay, currency)
        except ValueError as error:
            yield f"cannot be paid: {error}"
        if cheaper and Decimal(cheaper.pay) == Decimal(tier.pay):
            yield _("has {amount} twice", amount=tier.pay)
        elif cheaper and tier.credits <= cheaper.credits:
            amounts = {"more": tier.pay, "less": cheaper.pay}
            yield _("must give more credits for {more} than for {less}", **amounts)
        cheaper = tier


def _from_text(text: str) -> object:
    """As given on the command line."""
    if text.strip().lower() in ("", "none"):
        return []
    if len(text) > _LONGEST_TEXT:
        raise ValueError("it is too long")
    try:
        return tomllib.loads(f"prices = {text}", parse_float=TypedNumber)["prices"]
    except (ValueError, RecursionError):
        raise ValueError from None


def _tier(typed: object) -> Tier:
    if isinstance(typed, Tier):
        typed = vars(typed)
    if not isinstance(typed, Mapping):
        raise ValueError
    entries = {str(name).strip().lower(): value for name, value in typed.items()}
    if len(typed) != 2 or entries.keys() != {"pay", "credits"}:
        raise ValueError("each has pay and credits, and nothing else")
    try:
        pay = Amount().read(entries["pay"])
    except ValueError:
        raise ValueError(f"pay must be {Amount.allowed}") from None
    try:
        return Tier(pay, Whole(1, MOST_CREDITS).read(entries["credits"]) or 0)
    except ValueError:
        raise ValueError(f"credits must be a whole number from 1 to {MOST_CREDITS}") from None


class Worth:
    allowed = f'{Amount.allowed}, or "none"'

    def read(self, typed: object) -> str:
        unset = isinstance(typed, str) and typed.strip().lower() in ("", "none")
        return "" if unset else Amount().read(typed)


class Amounts:
    allowed = f"a list, each {Amount.allowed}"

    def read(self, typed: object) -> tuple[object, ...]:
        if isinstance(typed, str):
            if re.search(r"[0-9],[0-9]", typed) and not re.search(r"[.;\[]|, ", typed):
                raise ValueError("a comma may part amounts or decimals: write [0.50, 1]")
            # A comma between digits is a decimal comma only inside quotes or among semicolons.
            typed = re.findall(r"""(?<=["'])[0-9]+,[0-9]+(?=["'])|[^\s,;\[\]"']+""", _dotted(typed))
        return ListOf(Amount(), may_be_empty=True).read(typed)


def _dotted(text: str) -> str:
    return text.replace(",", ".") if ";" in text else text


class Positions(Section):
    """What the coins or notes at some of a ccTalk device's positions are worth."""

    worths: tuple[tuple[int, str], ...] = ()

    def __str__(self) -> str:
        return ", ".join(f"{position} = {worth}" for position, worth in self.worths)


class PositionWorths:
    allowed = "a table of positions from 1 to 16 and amounts, such as { 1 = 0.50, 2 = 1 }"

    def read(self, typed: object) -> Positions:
        if isinstance(typed, str):
            pair = r"""([0-9]{1,2})\s*=\s*["']?([0-9.]+(?:,[0-9]+(?![0-9]*\s*=))?)["']?"""
            if re.sub(pair, "", typed[:500]).strip("{}, ").lower() not in ("", "none"):
                raise ValueError
            typed = dict(re.findall(pair, typed[:500]))
        if not isinstance(typed, Mapping):
            raise ValueError
        place = Whole(POSITIONS[0], POSITIONS[-1])
        worths = {place.read(at) or 0: Amount().read(worth) for at, worth in typed.items()}
        return Positions(tuple(sorted(worths.items())))
