"""Words for people: written in English, and translated only where they are shown.

`_("...")` gives a string that is English to the log, to JSON and to every comparison, and that
remembers how it was made. Whatever shows it calls `translate`. Anything that makes a new string
from it (an f-string, `+`, `upper`, a slice) forgets that, so put the parts in as named details.
"""

import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import assets
from cabinet import log

if TYPE_CHECKING:
    from babel import Locale

    from cabinet.catalogue import Catalogue

ENGLISH = "en"
FOLDER = Path(assets.__file__).parent / "languages"  # A gettext catalogue each, such as de.po.
JAPANESE_FONT = Path("/usr/share/fonts/truetype/motoya-l-maruberi/MTLmr3m.ttf")
current = ENGLISH


class Text(str):
    """English, which can also give itself in another language."""

    in_language: Callable[[str], str]
    last_said = (ENGLISH, "")  # A line is fitted, measured and drawn, and each asks for it.


class Phrase(Text):
    template: str
    details: dict[str, Any]

    def in_language(self, code: str) -> str:
        count = self.details.get("n")
        found = _catalogue(code).find(self.template, count if isinstance(count, int) else 1)
        if not found:
            return str(self)
        details = {name: translate(detail, code) for name, detail in self.details.items()}
        try:
            return found.format_map(details)
        except (LookupError, ValueError, TypeError, AttributeError):  # It has a slip in it.
            return str(self)


def _(template: str, /, **details: object) -> str:
    """Such as `_("INSERT {amount} MORE", amount=amount)`."""
    return _phrase(template.format_map(details) if details else template, template, details)


def ngettext(one: str, many: str, n: int, /, **details: object) -> str:
    """Such as `ngettext("{n} COIN", "{n} COINS", coins)`."""
    details["n"] = n
    return _phrase((one if n == 1 else many).format_map(details), one, details)


def localised(english: str, in_language: Callable[[str], str]) -> str:
    """For what is formatted and not looked up, such as an amount or a date."""
    text = Text(english)
    text.in_language = in_language
    return text


def join(separator: str, parts: Iterable[str]) -> str:
    """As `separator.join`, but each part can still be translated."""
    kept = tuple(parts)
    return localised(
        separator.join(kept), lambda code: separator.join(translate(part, code) for part in kept)
    )


def capitals(text: str) -> str:
    """As `text.upper`, but it can still be translated."""
    return localised(text.upper(), lambda code: translate(text, code).upper())


def translate(text: Any, code: str = "") -> Any:
    """In that language, or else the cabinet's. Anything but a `Text` is left as it is."""
    code = code or current
    if code == ENGLISH or not isinstance(text, Text):
        return text
    if (said := text.last_said)[0] != code:
        said = text.last_said = code, text.in_language(code)
    return said[1]


def pack(text: str) -> Any:
    """As JSON's types, for a fault that is stored or sent now and worded later."""
    if not isinstance(text, Phrase):
        return text if isinstance(text, int) else str(text)
    details = {name: pack(detail) for name, detail in text.details.items()}
    return {"text": str(text), "template": text.template, "details": details}


def unpack(packed: Any) -> Any:
    """The inverse of `pack`. The template is only ever looked up, so it may be a stranger's."""
    match packed:
        case {"text": str(english), "template": str(template), "details": dict(details)}:
            return _phrase(english, template, {key: unpack(each) for key, each in details.items()})
    return packed if isinstance(packed, int) else str(packed)


def codes() -> tuple[str, ...]:
    """English, and then each language that has a catalogue."""
    return (ENGLISH, *sorted(path.stem for path in FOLDER.glob("*.po")))


def offered() -> dict[str, str]:
    """Those that can be drawn here, each named in its own letters."""
    others = sorted(filter(can_draw, codes()[1:]), key=_name)
    return {code: _name(code) for code in (ENGLISH, *others)}


def can_draw(code: str) -> bool:
    """The cabinet's own font is Latin. Other scripts need the installed one."""
    if code == ENGLISH or JAPANESE_FONT.exists():
        return True
    return unicodedata.name(_name(code)[0]).startswith("LATIN")


def use(code: str) -> None:
    """From the next frame on. English stands in for a language that cannot be drawn or read."""
    global current
    try:
        current = code if code != ENGLISH and can_draw(code) and _catalogue(code) else ENGLISH
    except (OSError, ValueError) as error:
        log.event("language", code=code, problem=error)
        current = ENGLISH


def players_words() -> str:
    """Every translated word that a player may see, run together."""
    return "" if current == ENGLISH else _catalogue(current).players_words


def locale(code: str, country: str = "") -> "Locale":
    """How a language writes numbers and dates: as in that country, if it is spoken there."""
    from babel import Locale, localedata

    local = f"{code}_{country}"
    return Locale.parse(local if localedata.exists(local) else code)


@cache
def _name(code: str) -> str:
    return str(locale(code).language_name).upper()


def _phrase(english: str, template: str, details: dict[str, Any]) -> Phrase:
    phrase = Phrase(english)
    phrase.template, phrase.details = template, details
    return phrase


@cache
def _catalogue(code: str) -> "Catalogue":
    from cabinet.catalogue import Catalogue  # An English cabinet never waits for it.

    return Catalogue(FOLDER / f"{code}.po")
