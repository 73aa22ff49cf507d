"""The one figure of the benchmark that does not depend on the machine's speed."""

import json

from cabinet.cli import main


def test_a_press_shows_in_the_very_next_picture(capsys):
    assert main(["bench", "--only", "latency", "--json"]) == 0
    (figure,) = json.loads(capsys.readouterr().out)["figures"]
    assert (figure["value"], figure["unit"], figure["met"]) == (1, "frames", True)
