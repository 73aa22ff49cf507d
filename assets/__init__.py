"""Pictures, lettering and sound, with the scripts that make them in `assets.make`."""

from pathlib import Path

FOLDER = Path(__file__).parent
