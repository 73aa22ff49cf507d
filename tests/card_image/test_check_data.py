"""The data partition's check, on file systems as a power cut leaves them."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.card_image.card import run

IMAGE = Path(__file__).parents[2] / "image"
CHECK = IMAGE / "root/opt/cabinet/check-data"
PATH = f"{os.environ['PATH']}:/usr/sbin:/sbin"
SUPERBLOCK, ITS_BACKUP = 1024, 128 << 20

pytestmark = pytest.mark.skipif(
    not shutil.which("e2fsck", path=PATH), reason="e2fsprogs is not installed"
)


@pytest.fixture
def data(tmp_path, monkeypatch):
    """Of the size that it is built at."""
    monkeypatch.setenv("PATH", PATH)
    files, data = tmp_path / "files", tmp_path / "data.img"
    files.mkdir()
    (files / "books").write_text("12 coins")
    size = re.search(r"DATA_MIB=(\d+)", (IMAGE / "steps/card.sh").read_text())[1]
    run("mke2fs", "-q", "-t", "ext4", "-b", "4096", "-d", files, data, f"{size}M")
    return data


def tear_superblock(data):
    with data.open("r+b") as file:
        file.seek(SUPERBLOCK + 0x30)  # The time of the last write. The checksum is a sector on.
        file.write(b"torn")


def is_whole(data):
    run("e2fsck", "-f", "-n", data)
    return run("debugfs", "-R", "cat books", data) == "12 coins"


def test_a_sound_partition_is_not_checked_in_full(data):
    assert "Pass 1" not in run(CHECK, data)
    assert is_whole(data)


def test_a_superblock_torn_before_the_partition_grows_has_a_backup(data):
    tear_superblock(data)
    run(CHECK, data)
    assert is_whole(data)


def test_a_superblock_torn_after_it_has_grown_is_mended_in_one_boot(data):
    # Linux makes the backups while it is mounted, so they too say that the journal is in use.
    run("debugfs", "-w", "-R", "feature needs_recovery", data)
    with data.open("r+b") as file:
        os.pwrite(file.fileno(), os.pread(file.fileno(), 1024, SUPERBLOCK), ITS_BACKUP)
    tear_superblock(data)
    assert "Checking all" in run(CHECK, data)
    assert is_whole(data)


def test_what_cannot_be_checked_at_all_is_left_for_the_mount_to_refuse(data):
    data.write_bytes(bytes(1 << 20))
    done = subprocess.run([CHECK, data], capture_output=True, text=True)
    assert done.returncode == 0 and "Bad magic number" in done.stderr
