"""The running kiosk's view of the file."""

from pathlib import Path

import pytest

from cabinet.settings import files
from cabinet.settings.checking import SettingsError
from cabinet.settings.store import SettingsStore


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "cabinet.toml"
    path.write_text("[sound]\nvolume = 3  # the bar is quiet\n")
    return path


@pytest.fixture
def store(config, tmp_path):
    store = SettingsStore(config, tmp_path / "state")
    store.follow()
    yield store
    store.close()


def test_a_change_applies_at_once_and_is_saved_with_the_comments(store, config):
    store.change({"sound.volume": 4})
    assert store.current.sound.volume == 4
    store.sync()
    assert config.read_text() == "[sound]\nvolume = 4  # the bar is quiet\n"


def test_a_contradicting_change_is_refused(store):
    with pytest.raises(SettingsError, match="used twice"):
        store.change({"pins.p1_a": 4})
    assert store.current.pins.p1_a == 25


def test_a_file_that_goes_bad_is_reported_and_never_overwritten_unasked(store, config):
    config.write_text("[sound]\nvolume = 30\n")
    store.change({"sound.volume": 5})
    store.sync()
    assert "sound.volume" in store.problem
    assert config.read_text() == "[sound]\nvolume = 30\n"
    store.replace_bad_file()
    store.sync()
    assert (store.problem, files.load(config).sound.volume) == ("", 5)
    assert "30" in config.with_name("cabinet.toml.previous").read_text()


def test_a_bad_file_at_boot_gives_the_last_good_settings(store, config, tmp_path):
    store.close()
    config.write_text("rubbish")
    settings, problem = files.load_or_last_good(config, tmp_path / "state")
    assert (settings.sound.volume, "line 1" in problem) == (3, True)
    assert files.load_or_last_good(config, tmp_path / "elsewhere")[0].sound.volume == 7


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_text("")])
def test_a_file_that_vanishes_does_not_bring_back_the_defaults(store, config, tmp_path, lose):
    store.change({"sound.volume": 4})
    store.sync()
    lose(config)
    store.sync()
    assert (store.current.sound.volume, "missing" in store.problem) == (4, True)
    assert files.load_or_last_good(config, tmp_path / "state")[0].sound.volume == 4
