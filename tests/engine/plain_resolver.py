"""The clearing rules once more, on a dict of cells, to check the bitboards against."""

import json
from pathlib import Path

BLOB_SCORES = json.loads((Path(__file__).parent / "blob_scores.json").read_text())


def sides(column, row):
    return [(column, row + 1), (column, row - 1), (column - 1, row), (column + 1, row)]


def six(column, row):
    other = row + 1 if column % 2 == 0 else row - 1
    return [*sides(column, row), (column - 1, other), (column + 1, other)]


def eight(column, row):
    return [(column + x, row + y) for x in (-1, 0, 1) for y in (-1, 0, 1)]


def fallen(cells):
    result, heights = {}, {}
    for (column, _), piece in sorted(cells.items()):
        heights[column] = heights.get(column, -1) + 1
        result[column, heights[column]] = piece
    return result


def linked_groups(cells, neighbours):
    unseen = {cell for cell, piece in cells.items() if piece != "#"}
    while unseen:
        group = [unseen.pop()]
        for cell in group:
            for other in neighbours(*cell):
                if other in unseen and cells[other].lower() == cells[cell].lower():
                    unseen.remove(other)
                    group.append(other)
        yield group


def stars_step(cells, number, neighbours):
    gone, blast, score, attack = [], [], 0, 0
    for blob in linked_groups(cells, neighbours):
        stars = [cell for cell in blob if cells[cell].isupper()]
        if len(stars) >= 2:
            gone += blob
            blast += [near for cell in (stars if number > 1 else blob) for near in eight(*cell)]
            score += BLOB_SCORES[str(min(len(blob), 71))] + (150 if number > 1 else 0)
            score += sum(250 + 50 * extra for extra in range(len(stars) - 2))
            attack += len(blob) - 2 + len(blob) ** 2 // 40 + 3 * (len(stars) - 2)
            attack += 2 if number > 1 else 0
    return gone, blast, score, attack


def hex_step(cells, number, neighbours):
    groups = [group for group in linked_groups(cells, neighbours) if len(group) >= 4]
    gone = [cell for group in groups for cell in group]
    multiplier = [0, 8, 16, *range(32, 999, 32)][number - 1]
    multiplier += [0, 0, 3, 6, 12][len({cells[cell] for cell in gone})]
    for group in groups:
        multiplier += 10 if len(group) > 10 else len(group) - 3 if len(group) > 4 else 0
    energy = 10 * len(gone) * min(max(multiplier, 1), 999)
    return gone, [near for cell in gone for near in neighbours(*cell)], energy, energy


def resolve(rows, step, neighbours):
    """(cleared, garbage cleared, score, attack) for each step, and the rows that remain."""
    cells = {
        (column, row): piece
        for row, text in enumerate(reversed(rows))
        for column, piece in enumerate(text)
        if piece != "."
    }
    steps = []
    while True:
        cells = fallen(cells)
        gone, blast, score, attack = step(cells, len(steps) + 1, neighbours)
        if not gone:
            break
        garbage = {cell for cell in blast if cells.get(cell) == "#"}
        steps.append((len(gone), len(garbage), score, attack))
        cells = {cell: piece for cell, piece in cells.items() if cell not in {*gone, *garbage}}
    top = max((row for _, row in cells), default=-1)
    width = range(len(rows[0]))
    return steps, ["".join(cells.get((x, y), ".") for x in width) for y in range(top, -1, -1)]
