"""Putting a backup in place of the settings and records, so that a power cut loses neither.

`stage` does all that is slow or can fail, beside the live files. `agree` is one rename, and from
then on the restore happens: `finish` is quick, and is run again at every start.
"""

import shutil
from pathlib import Path
from typing import NamedTuple

from cabinet import log, paths, venue_picture
from cabinet.errors import CabinetError
from cabinet.language import _
from cabinet.records.repair import recovery
from cabinet.records.reports.audit import Audit, make_audit
from cabinet.records.reports.times import shown_time
from cabinet.records.storage.connections import DATABASE_NAME
from cabinet.records.storage.folder import SET_ASIDE_KEPT, Folder, sync
from cabinet.settings import files
from cabinet.settings.table import DEFAULTS

_PREPARED = "prepared.db"  # To replace the present records.
_OLDER = "older.db"  # To give them only its high scores.
_SPARE = "spare.db"  # A copy of the present records, if they are to stay.
_ASIDE = "aside"
_SETTINGS, _LAST_GOOD = "cabinet.toml", "last-good.toml"


class Contents(NamedTuple):
    """Whose backup it is, and what it holds."""

    made: int
    audit: Audit
    scores: int
    books_stay: bool  # This cabinet's own are newer, and the audit is of those.
    left_out: tuple[str, ...] = ()  # Why each part was refused.

    def lines(self) -> list[str]:
        audit, ever = self.audit, self.audit.all_time
        money, collections = ever.unit.written(ever.money), audit.since_collection.number - 1
        return [
            _("Cabinet: {name}", name=audit.cabinet or _("not named")),
            _("Made: {when}", when=shown_time(self.made)),
            *([_("The books here are newer, and are kept:")] if self.books_stay else []),
            _("Takings: {money}. Collections: {count}.", money=money, count=collections),
            _(
                "Plays: {plays}. High scores: {scores}. Credits: {credits}.",
                plays=ever.plays,
                scores=self.scores,
                credits=audit.credits,
            ),
            *self.left_out,
        ]


def stage(backup: Path, state: Path) -> Contents:
    from cabinet.operator.backups import archive  # Every start imports this module; few need tar.

    label, staged = archive.read_label(backup), state / paths.RESTORE_STAGED
    abandon(state)
    staged.mkdir(parents=True)
    try:
        wanted = (archive.RECORDS, f"{archive.RECORDS}-wal", paths.VENUE_PICTURE)
        made = archive.unpack(backup, (*wanted, _SETTINGS, _LAST_GOOD), staged)
        made = label.made if label else min(made, 2**33)
        if not (staged / archive.RECORDS).exists():
            raise CabinetError(
                _("{name} is not a Starfall backup: it has no records", name=backup.name)
            )
        settings = archive.keep_good_settings(backup, staged)
        left_out = _check_picture(staged / paths.VENUE_PICTURE)
        source, prepared = staged / archive.RECORDS, staged / _PREPARED
        books, books_stay = recovery.prepare(source, prepared, made, state, staged / _SPARE)
        if books_stay:
            prepared.rename(staged / _OLDER)
        for path in staged.iterdir():
            if path.name.startswith(archive.RECORDS):
                path.unlink()
            else:
                sync(path)
    except BaseException:
        abandon(state)
        raise
    name = label.cabinet if label else (settings or DEFAULTS).cabinet.name
    return Contents(made, make_audit(books, name), len(books.scores.rows), books_stay, left_out)


def _check_picture(picture: Path) -> tuple[str, ...]:
    """One that cannot be shown is refused alone, so that it never costs the books."""
    try:
        if picture.exists():
            venue_picture.read(picture)
    except CabinetError as error:
        picture.unlink()
        return (_("Left out: {why}", why=error.args[0]),)
    return ()


def abandon(state: Path) -> None:
    shutil.rmtree(state / paths.RESTORE_STAGED, ignore_errors=True)


def agree(state: Path) -> None:
    staged = state / paths.RESTORE_STAGED
    (staged / _ASIDE).mkdir()
    for path in staged, *staged.iterdir():
        Folder(state).hand_to_owner(path)
    sync(staged)
    staged.rename(state / paths.RESTORE_AGREED)
    sync(state)


def finish(config: Path, state: Path) -> Path | None:
    """Hold the folder's lock. Gives the folder that now has all that was replaced."""
    agreed = state / paths.RESTORE_AGREED
    aside, kept = agreed / _ASIDE, None
    if aside.is_dir():
        if (agreed / _PREPARED).exists():
            Folder(state).install(agreed / _PREPARED, aside)
            _set_aside(state / paths.VENUE_PICTURE, aside)
        if (agreed / _OLDER).exists():
            recovery.put_back_scores(state, agreed / _OLDER)
            if (agreed / _SPARE).exists():
                (agreed / _SPARE).rename(aside / DATABASE_NAME)
            _set_aside(state / paths.VENUE_PICTURE, aside)
            (agreed / _OLDER).unlink()
        if (picture := agreed / paths.VENUE_PICTURE).exists():
            _set_aside(state / picture.name, aside)
            picture.rename(state / picture.name)
        if (settings := agreed / _SETTINGS).exists():
            _replace_settings(settings.read_bytes(), config, state, aside)
            settings.unlink()
        (state / paths.NEW_INSTALL_MARKER).unlink(missing_ok=True)
        earlier = sorted(state.glob(f"replaced-{'[0-9]' * 4}"))
        number = int(earlier[-1].name[-4:]) + 1 if earlier else 1
        kept = aside.rename(state / f"replaced-{number:04}")
        sync(state)
        for folder in [*earlier, kept][:-SET_ASIDE_KEPT]:
            shutil.rmtree(folder, ignore_errors=True)
        log.event("restored", replaced=kept.name)
    shutil.rmtree(agreed, ignore_errors=True)
    return kept


def finish_at_start(config: Path, state: Path) -> None:
    """Before the settings and records are opened. One that fails is tried at the next start."""
    try:
        with Folder(state).locked():
            abandon(state)
            finish(config, state)
    except (CabinetError, OSError) as error:
        log.event("restored", state="failed", cause=error)


def _replace_settings(content: bytes, config: Path, state: Path, aside: Path) -> None:
    # Copied, since the settings file may be on another disk.
    if config.is_file() and not (aside / _SETTINGS).exists():
        paths.write_atomically(aside / _SETTINGS, config.read_bytes())
    _set_aside(state / _LAST_GOOD, aside)
    paths.write_atomically(config, content)
    files.remember_good(config, state)


def _set_aside(path: Path, aside: Path) -> None:
    if path.exists() and not (aside / path.name).exists():
        path.rename(aside / path.name)
