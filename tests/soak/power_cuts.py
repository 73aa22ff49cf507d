"""Kill the real kiosk at random moments while it takes ccTalk coins over a noisy line.

    python -m tests.soak.power_cuts [--kills 500] [--seed N]

Passes only if the audit holds exactly the coins that the simulated acceptor kept.
"""

import argparse
import contextlib
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

from cabinet.coins.simulators import CcTalkSimulator

CABINET = [sys.executable, "-m", "cabinet"]
HEADLESS = {"GPIOZERO_PIN_FACTORY": "mock", "SDL_AUDIODRIVER": "dummy"}
NOISE = 0.05
TOKEN, SLUG = 1, 3
PURSE = [10, 20, 50, 100, 200] * 6 + [TOKEN, SLUG, SLUG]
COINS_PER_CREDIT = 9
COINS_IN_THE_DARK = 2  # After a kill. More could overrun the device's buffer of five events.
MOMENTS = {"start-up": 30, "just after a coin": 30, "any time": 37, "acceptor too": 3}
PATIENCE_SECONDS = 90


class SoakFailure(Exception):
    pass


class Kiosk:
    """One life of `cabinet run`."""

    def __init__(self, places, log):
        self.online = threading.Event()
        self.began = time.monotonic()
        self._process = subprocess.Popen(
            [*CABINET, "run", *places],
            env=os.environ | HEADLESS,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        self._reader = threading.Thread(target=self._read_log, args=(log,))
        self._reader.start()

    def wait_for(self, condition, what):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            if self._process.poll() is not None:
                raise SoakFailure(f"the kiosk ended by itself, status {self._process.returncode}")
            if time.monotonic() > deadline:
                raise SoakFailure(f"gave up waiting for {what}")
            time.sleep(0.005)

    def stop(self, how):
        self._process.send_signal(how)
        status = self._process.wait(PATIENCE_SECONDS)
        self._reader.join()
        return status

    def _read_log(self, log):
        with self._process.stderr as lines:
            for line in lines:
                log.write(line)
                if line.startswith("event=acceptor state=online"):
                    self.online.set()


class Player:
    """Feeds in about two coins a second, and a couple more after the screen has gone dark."""

    def __init__(self, acceptor, chance):
        self.allowance = 0
        self._acceptor = acceptor
        self._chance = chance
        self._hand = threading.Lock()
        self._left = threading.Event()
        threading.Thread(target=self._feed, daemon=True).start()

    def allow(self, coins):
        with self._hand:
            self.allowance = coins

    def close(self):
        self._left.set()

    def _feed(self):
        while not self._left.wait(self._chance.uniform(0.3, 0.7)):
            with self._hand:
                if self.allowance and self._acceptor.accepting:
                    self.allowance -= 1
                    self._acceptor.insert(self._chance.choice(PURSE))


class Soak:
    def __init__(self, folder, log, acceptor, player, chance, kills):
        self.moments = Counter()
        self._log, self._acceptor, self._player, self._chance = log, acceptor, player, chance
        self._start_up_seconds = 1.0
        self._coin_value = 50 + 2 * kills  # Dear enough that max_credits is never reached.
        config = folder / "cabinet.toml"
        config.write_text(
            f"[money]\ncoins_per_credit = {COINS_PER_CREDIT}\nmax_credits = 99\n"
            '[display]\noutput = "none"\n'
            f'[acceptor]\nprotocol = "cctalk"\nport = "{acceptor.port}"\n'
            f"coin_value = {self._coin_value}\n"
        )
        self._places = ["--config", str(config), "--state", str(folder / "state")]

    def live_and_die(self):
        (moment,) = self._chance.choices(list(MOMENTS), list(MOMENTS.values()))
        self.moments[moment] += 1
        kiosk = Kiosk(self._places, self._log)
        try:
            self._live_until(moment, kiosk)
        finally:
            status = kiosk.stop(signal.SIGKILL)
        if status != -signal.SIGKILL:
            raise SoakFailure(f"the kiosk ended by itself, status {status}")
        self._log.write(f"killed: {moment}; kept so far {len(self._acceptor.kept)}\n")
        if moment == "acceptor too":
            self._acceptor.reset()
        self._player.allow(min(self._player.allowance, COINS_IN_THE_DARK))

    def finish(self):
        """Let one last kiosk read the buffer and stop cleanly, and compare."""
        self._player.allow(0)
        kiosk = Kiosk(self._places, self._log)
        try:
            kiosk.wait_for(kiosk.online.is_set, "the acceptor to come online")
        finally:
            status = kiosk.stop(signal.SIGTERM)
        if status != 0:
            raise SoakFailure(f"SIGTERM gave status {status}")
        return self._expected(), self._audited()

    def _live_until(self, moment, kiosk):
        if moment == "start-up":
            time.sleep(self._chance.uniform(0, self._start_up_seconds))
            return
        kiosk.wait_for(kiosk.online.is_set, "the acceptor to come online")
        self._start_up_seconds = time.monotonic() - kiosk.began
        self._player.allow(sys.maxsize)
        if moment == "just after a coin":  # Before, while or just after it is stored.
            kept = len(self._acceptor.kept)
            kiosk.wait_for(lambda: len(self._acceptor.kept) > kept, "a coin to be kept")
            time.sleep(self._chance.uniform(0, 0.15))
            return
        time.sleep(self._chance.uniform(0, 2))
        if moment == "acceptor too":
            # Its buffer dies with it, so only coins that are already stored can be promised.
            self._player.allow(0)
            kiosk.wait_for(lambda: self._audited() == self._expected(), "the audit to agree")

    def _expected(self):
        kept = Counter(self._acceptor.kept)
        tokens = kept.pop(TOKEN, 0)
        money = sum(kept.elements())
        price = COINS_PER_CREDIT * self._coin_value
        return {
            "coins": kept.total() + tokens,
            "tokens": tokens,
            "money": money,
            "credits": (money + tokens * self._coin_value) // price,
        }

    def _audited(self):
        result = subprocess.run([*CABINET, "audit", "--json", *self._places], capture_output=True)
        if result.returncode:
            raise SoakFailure(f"cabinet audit failed: {result.stderr.decode().strip()}")
        audit = json.loads(result.stdout)
        return {name: audit[name] for name in ("coins", "tokens", "money", "credits")}


def run(folder, kills, seed):
    seeds = random.Random(seed)
    line, hands, switch = (random.Random(seeds.random()) for _ in range(3))
    with (
        (folder / "kiosk.log").open("w", buffering=1) as log,
        CcTalkSimulator(noise=NOISE, chance=line) as acceptor,
        contextlib.closing(Player(acceptor, hands)) as player,
    ):
        acceptor.device.counter = 250  # So that even a short run crosses the wrap.
        soak = Soak(folder, log, acceptor, player, switch, kills)
        for kill in range(1, kills + 1):
            soak.live_and_die()
            if kill % 25 == 0:
                print(f"{kill} kills, {len(acceptor.kept)} coins kept", flush=True)
        kept, audited = soak.finish()
    print(f"kills: {dict(soak.moments)}; spoilt exchanges: {acceptor.device.mishap_count}")
    print(f"kept:  {kept}\naudit: {audited}")
    if kept != audited:
        raise SoakFailure("the audit differs from the cash box")
    if not kept["coins"]:
        raise SoakFailure("no coin was kept, so nothing was shown: ask for more kills")
    if "event=error" in (folder / "kiosk.log").read_text():
        raise SoakFailure("the kiosk logged an exception")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=500)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    arguments = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="cabinet-soak-"))
    print(f"seed {arguments.seed}; log and records in {folder}", flush=True)
    began = time.monotonic()
    try:
        run(folder, arguments.kills, arguments.seed)
    except SoakFailure as failure:
        print(f"FAILED: {failure}")
        return 1
    print(f"exact, in {(time.monotonic() - began) / 60:.0f} minutes")
    return 0


if __name__ == "__main__":
    sys.exit(main())
