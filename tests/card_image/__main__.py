"""Write the built image to a card, and put it through its life on QEMU's Raspberry Pi 3."""

import argparse
import os
import shutil
import time
from pathlib import Path

from cabinet import __version__
from tests.card_image import checks, failures, wireless
from tests.card_image.bundles import PROJECT
from tests.card_image.card import Card, run
from tests.card_image.pi import Pi

STAGES = {
    stage.__name__.replace("_", "-"): stage
    for stage in (
        checks.first_boot,
        checks.power_on,
        checks.play,
        checks.power_cut,
        checks.interrupted_update,
        checks.good_update,
        checks.broken_update,
        wireless.wifi,
        failures.broken_display,
        failures.broken_data,
        failures.broken_kernel,
    )
}
_TOOLS = {"qemu-system-aarch64": "qemu-system-arm", "ssh-keygen": "openssh-client"}


class Bench:
    def __init__(self, built, results):
        self.image = built / f"starfall-{__version__}.img.gz"
        self.update = built / f"starfall-{__version__}.raucb"
        self.keys = Path(run(PROJECT / "image/build", "keys").strip())
        self.results, self.scratch = results, results / "scratch"
        self.card = Card(results / "card.img")

    def boot(self, name, *arguments, **options):
        return Pi(self.card, self.results, name, *arguments, **options)

    def run(self, name):
        """The card is kept as each stage found it, so that one that fails can be run again."""
        print(f"== {name}", flush=True)
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(parents=True)
        if self.card.path.exists() and not self.kept(name).exists():
            _copy(self.card.path, self.kept(name))
        STAGES[name](self)
        self.kept(name).unlink(missing_ok=True)
        shutil.rmtree(self.scratch)

    def kept(self, name):
        return self.results / f"before-{name}.img"


def _copy(card, target):
    run("cp", "--sparse=always", card, target)


def main():
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    parser = argparse.ArgumentParser(prog="python -m tests.card_image", description=__doc__)
    parser.add_argument("--built", type=Path, default=PROJECT / "build/image")
    parser.add_argument("--out", type=Path, default=PROJECT / "build/image-test")
    parser.add_argument("--from", dest="first", choices=STAGES, help="go on from this stage")
    parser.add_argument("--to", dest="last", choices=STAGES, help="stop after this stage")
    arguments, began = parser.parse_args(), time.monotonic()
    if os.geteuid() != 0:
        parser.error("making the broken updates needs root: sudo make image-test")
    if missing := [package for tool, package in _TOOLS.items() if not shutil.which(tool)]:
        parser.error(f"first: sudo apt install {' '.join(missing)}")
    bench = Bench(arguments.built.resolve(), arguments.out.resolve())
    if not (bench.image.exists() and bench.update.exists()):
        parser.error("first: sudo make release")
    names = list(STAGES)
    for name in set(names) - {arguments.first}:
        bench.kept(name).unlink(missing_ok=True)
    if arguments.first:
        names = names[names.index(arguments.first) :]
        if bench.kept(arguments.first).exists():  # The last four stages flash a card of their own.
            _copy(bench.kept(arguments.first), bench.card.path)
    if arguments.last:
        names = names[: names.index(arguments.last) + 1]
    for name in names:
        bench.run(name)
    if not arguments.last:  # Or else --from goes on with it.
        bench.card.path.unlink()
    print(f"Every stage passed, in {(time.monotonic() - began) / 60:.0f} minutes.")
    print(f"Screen dumps and journals are in {bench.results}.")


main()
