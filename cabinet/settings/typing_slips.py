"""Turn a settings file, as editors save it and people type it, into plain TOML text."""

import codecs
import json
import re
import tomllib

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WORD_PROCESSOR = str.maketrans("\u201c\u201d\u2018\u2019\u00a0", "\"\"'' ")
_LONGEST_MENDED_LINE = 1000


def decode(content: bytes) -> str:
    """The file's text, with its own line endings. Raises UnicodeError."""
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return content.decode(encoding)
    if b"\0" in content[:2]:  # UTF-16 with no mark.
        return content.decode("utf-16-be" if content[0] == 0 else "utf-16-le")
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError:
        return content.decode("cp1252")  # Notepad's "ANSI".


def mend(text: str) -> str:
    """The same lines as TOML where that is beyond doubt: `free_play = on` gains its quotes."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if _is_toml(text):
        return text
    return "\n".join(_mend_line(line) for line in text.split("\n"))


def _mend_line(line: str) -> str:
    if len(line) > _LONGEST_MENDED_LINE or not line.strip(" ") or _is_toml(line):
        return line
    line = line.translate(_WORD_PROCESSOR)
    key, equals, rest = line.partition("=")
    value, hash_sign, comment = rest.partition("#")
    bare = value.strip()
    if equals and re.fullmatch(r"[\w/.:+-]+|\[[\w ,]+\]", bare) and not _is_toml(line):
        return key + equals + value.replace(bare, json.dumps(bare)) + hash_sign + comment
    return line


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
