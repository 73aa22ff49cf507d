"""Hex Chain: four linked elements vanish, on a grid of hexagons."""
