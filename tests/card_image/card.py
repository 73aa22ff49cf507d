"""A 4 GB card with the built image written to it, and a card reader's view of it."""

import gzip
import hashlib
import json
import shutil
import subprocess

from image.card import state

SIZE = 4 << 30  # QEMU takes only a power of two.
_CHUNK = 1 << 20


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command[0]} failed:\n{done.stdout}{done.stderr}"
    return done.stdout


class Card:
    def __init__(self, path):
        self.path = path

    def flash(self, download):
        stated = download.with_name(download.name + ".sha256").read_text().split()[0]
        with download.open("rb") as file:
            assert hashlib.file_digest(file, "sha256").hexdigest() == stated
        with gzip.open(download) as image, self.path.open("wb") as card:
            while chunk := image.read(_CHUNK):
                if chunk.count(0) == len(chunk):
                    card.seek(len(chunk), 1)
                else:
                    card.write(chunk)
            card.truncate(SIZE)

    def partition(self, number):
        """Where it starts and ends, in bytes."""
        table = json.loads(run("sfdisk", "--json", self.path))["partitiontable"]["partitions"]
        start, size = table[number - 1]["start"], table[number - 1]["size"]
        return start * 512, (start + size) * 512

    @property
    def boot_state(self):
        return state.read(self.path)

    def read(self, place, count):
        with self.path.open("rb") as card:
            card.seek(place)
            return card.read(count)

    def write(self, place, content):
        with self.path.open("r+b") as card:
            card.seek(place)
            card.write(content)

    def _on_boot(self, tool, *arguments, **options):
        return run(tool, "-i", f"{self.path}@@{self.partition(1)[0]}", *arguments, **options)

    def boot_files(self):
        return [name.removeprefix("::/") for name in self._on_boot("mdir", "-b").splitlines()]

    def copy_from_boot(self, name, folder):
        self._on_boot("mcopy", "-n", f"::{name}", folder)
        return folder / name.rpartition("/")[2]

    def boot_text(self, name):
        return self._on_boot("mtype", f"::{name}")

    def boot_checksum(self):
        start, end = self.partition(1)
        return hashlib.sha256(self.read(start, end - start)).hexdigest()

    def copy_to_boot(self, name, content):
        file = self.path.with_name(name)
        file.write_bytes(content)
        self._on_boot("mcopy", "-o", file, "::")

    def delete_from_boot(self, name):
        self._on_boot("mdel", f"::{name}")

    @property
    def _data(self):
        return f"{self.path}?offset={self.partition(4)[0]}"

    def check_data(self):
        # The journal is replayed, as any PC would do. Nothing else may need mending.
        subprocess.run(["e2fsck", "-p", "-E", "journal_only", self._data], capture_output=True)
        run("e2fsck", "-f", "-n", self._data)

    def copy_to_data(self, *files):
        """How updates reach this Pi, whose emulated USB does not work."""
        self.check_data()
        for file in files:
            run("debugfs", "-w", "-R", f'write "{file}" {file.name}', self._data)

    def unpack_root(self, folder):
        shutil.rmtree(folder, ignore_errors=True)
        run("unsquashfs", "-quiet", "-offset", self.partition(2)[0], "-dest", folder, self.path)
