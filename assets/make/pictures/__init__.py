"""Paints everything in assets/pictures. Run `python -m assets.make.pictures`."""
