import random
import subprocess
import sys

import pytest

from cabinet.cli import main
from cabinet.settings import files
from cabinet.settings.amounts import SIGNS, Amount, decimals, main_units, minor_units, written
from cabinet.settings.checking import SettingsError, parse
from cabinet.settings.editing import commented_text
from cabinet.settings.tiers import Tier


def money(currency, prices):
    return parse(f'[money]\ncurrency = "{currency}"\nprices = {prices}\n', "cabinet.toml").money


@pytest.mark.parametrize("pay", ["2", "2.0", "2.00", '"2.00"', '"2,00"', '" 2 "', "+2.00"])
def test_two_euros_however_typed(pay):
    read = money(" eur", f"[{{ Pay = {pay}, credits = 3 }}]")
    assert (read.currency, read.prices) == ("EUR", (Tier("2", 3),))


@pytest.mark.parametrize(
    ("currency", "pay", "minor"),
    [("EUR", "0.29", 29), ("GBP", '",5"', 50), ("JPY", "100", 100), ("KWD", "1.005", 1005)],
)
def test_an_amount_is_whole_minor_units(currency, pay, minor):
    (tier,) = money(currency, f"[{{ pay = {pay}, credits = 1 }}]").prices
    assert minor_units(tier.pay, currency) == minor


@pytest.mark.parametrize(
    ("currency", "prices", "cause"),
    [
        ("EUR", "[{pay = 1.005, credits = 1}]", "EUR has 2"),
        ("JPY", "[{pay = 0.5, credits = 1}]", "JPY has 0"),
        ("JPY", "[{pay = 1.000, credits = 1}]", "thousands with no separator"),
        ("JPY", '[{pay = "1,000", credits = 1}]', "thousands with no separator"),
        ("EUR", "[{pay = 0, credits = 1}]", "above 0"),
        ("EUR", "[{pay = -1, credits = 1}]", "above 0"),
        ("EUR", "[{pay = nan, credits = 1}]", "above 0"),
        ("EUR", "[{pay = true, credits = 1}]", "above 0"),
        ("EUR", "[{pay = 99999999, credits = 1}]", "more than 10000000"),
        ("EUR", "[{pay = 1, credits = 0}]", "from 1 to 99"),
        ("EUR", "[{pay = 1}]", "pay and credits"),
        ("EUR", "[{pay = 1, credits = 1}, {pay = 1.00, credits = 2}]", "1 twice"),
        ("EUR", "[{pay = 2, credits = 1}, {pay = 1, credits = 2}]", "more credits for 2"),
        ("EUR", "[" + "{pay = 1, credits = 1}," * 7 + "]", "there are 7"),
        ("", "[{pay = 1, credits = 1}]", "needs money.currency"),
        ("EURO", "[]", "ISO 4217"),
    ],
)
def test_a_bad_price_names_its_line_and_cause(currency, prices, cause):
    with pytest.raises(SettingsError, match=rf"line [23]: money\..*{cause}"):
        money(currency, prices)


@pytest.mark.parametrize(
    ("minor", "currency", "full", "brief"),
    [
        (50, "EUR", "€0.50", "€0.50"),
        (200, "GBP", "£2.00", "£2"),
        (25, "USD", "$0.25", "$0.25"),
        (100, "CAD", "$1.00", "$1"),
        (1000, "JPY", "¥1,000", "¥1,000"),
        (1000, "SEK", "10,00 kr", "10 kr"),
        (250, "KWD", "KWD 0.250", "KWD 0.250"),
        (530, "", "530", "530"),
    ],
)
def test_amounts_are_written_as_at_home(minor, currency, full, brief):
    assert (written(minor, currency), written(minor, currency, brief=True)) == (full, brief)


@pytest.mark.parametrize("currency", ["ILS", "INR", "CZK", "UAH", "CHF", "XOF", "BHD", "VND"])
def test_no_amount_needs_a_letter_that_the_font_lacks(currency):
    assert all(letter.isascii() or letter in SIGNS for letter in written(1234567, currency))


def test_any_amount_comes_back_from_the_file_unchanged():
    chance = random.Random(1)
    for _ in range(2000):
        currency, minor = chance.choice(["EUR", "JPY", "KWD"]), chance.randint(1, 10**7)
        typed = main_units(minor, currency).replace(".", chance.choice(".,"))
        assert minor_units(Amount().read(typed), currency) == minor
        assert minor_units(Amount().read(minor / 10 ** decimals(currency)), currency) == minor


def test_prices_are_set_from_the_command_line_and_shown_as_toml(tmp_path):
    config = tmp_path / "cabinet.toml"
    prices = '[{pay = "2,00", credits = 5}, {pay = 0.5, credits = 1}]'
    places = ["--config", str(config), "--state", str(tmp_path)]
    assert main(["settings", "set", "money.currency", "gbp", "money.prices", prices, *places]) == 0
    assert "[{pay = 0.50, credits = 1}, {pay = 2, credits = 5}]" in config.read_text()
    settings = files.load(config)
    assert parse(commented_text(settings), "shown") == settings


def test_babel_is_not_imported_without_a_currency():
    program = (
        "import sys, cabinet.kiosk.loop, cabinet.settings.checking as checking;"
        "checking.parse('money.currency = \"\"', 'x'); sys.exit('babel' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_a_price_needs_both_its_parts_and_each_once():
    assert Tier("2", 3) == Tier("2", credits=3) == Tier(pay="2", credits=3)
    with pytest.raises(TypeError, match="credits"):
        Tier("2")
    with pytest.raises(TypeError, match="pay"):
        Tier("2", 3, pay="5")
