"""One language's translations, from its gettext .po file. Babel's reader would slow the start."""

import json
import re
from gettext import c2py
from pathlib import Path

_STRING = r'(?:".*"\s*)+'
_ENTRY = re.compile(
    rf"^((?:#.*\n)*)msgid ({_STRING})(?:msgid_plural {_STRING})?((?:msgstr\S* {_STRING})+)",
    re.MULTILINE,
)
_FORM, _BREAK = re.compile(rf"msgstr\S* ({_STRING})"), re.compile(r'"\s*\n\s*"')
_PLURAL = re.compile(r"\bplural=([^;\n]+)")
_PLAYERS_FILES = re.compile(r"cabinet/(screens/|view/|cashier)")


class Catalogue:
    def __init__(self, path: Path) -> None:
        """Raises OSError or ValueError."""
        self._forms: dict[str, list[str]] = {}
        players: list[str] = []
        for notes, english, translated in _ENTRY.findall(path.read_text("utf-8-sig")):
            key, forms = _unquoted(english), list(map(_unquoted, _FORM.findall(translated)))
            if not (key and ", fuzzy" in notes):
                self._forms[key] = forms
                players += forms if _PLAYERS_FILES.search(notes) else ()
        self.players_words = "".join(players)  # As opposed to the operator's and the office's.
        rule = _PLURAL.search(self._forms.pop("", [""])[0])
        self._plural = c2py(rule[1] if rule else "n != 1")

    def find(self, english: str, count: int) -> str:
        """Or "", if it has no translation."""
        forms = self._forms.get(english) or [""]
        return forms[min(self._plural(count), len(forms) - 1)] if len(forms) > 1 else forms[0]


def _unquoted(lines: str) -> str:
    quoted = lines.rstrip()
    quoted = _BREAK.sub("", quoted) if "\n" in quoted else quoted
    return json.loads(quoted, strict=False) if "\\" in quoted else quoted[1:-1]
