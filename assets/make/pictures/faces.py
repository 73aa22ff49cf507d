"""Eyes, brows, mouths and hands: one set of expressions that every character wears."""

from typing import NamedTuple

from assets.make.pictures.paint import Picture, Shape
from cabinet.view.palette import INK, WHITE, Colour, deepen, mix

MIDDLE = 60
TEAR: Colour = (130, 220, 255)
THROAT: Colour = (130, 20, 60)
TONGUE: Colour = (255, 120, 140)


class Face(NamedTuple):
    eye_y: float
    mouth_y: float
    iris: Colour
    apart: float = 13
    eye_size: float = 8
    lid: float = 0  # How far the eyes are shut at rest, from 0 to 1.
    frown: float = 0  # How steeply the lids slope inwards at rest.
    smile: str = "plain"  # plain, open, cat, tooth or fangs.
    line: Colour = INK
    white: Colour = WHITE
    lashes: bool = False
    blush: bool = True


def express(p: Picture, face: Face, mood: str) -> None:
    if face.blush:
        cheeks = p.oval(MIDDLE - face.apart - 7, face.eye_y + face.eye_size + 3, 5.5, 3).mirrored()
        p.fill(cheeks.blurred(0.7), (255, 90, 120), 0.55)
    if mood in ("idle", "throw", "worry"):
        _open_eyes(p, face, mood)
    else:
        _shut_eyes(p, face, mood)
    _mouth(p, face, mood)


def _open_eyes(p: Picture, face: Face, mood: str) -> None:
    x, y, size = MIDDLE - face.apart, face.eye_y, face.eye_size
    lid, frown = {"throw": (0.25, 4.5), "worry": (0.04, -2.5)}.get(mood, (face.lid, face.frown))
    top = y - size * 1.2 + lid * size * 2.4
    left, right = x - size - 3, x + size + 3
    below_lid = p.polygon([(left, top - frown), (right, top + frown), (right, 110), (left, 110)])
    eyes = (p.oval(x, y, size, size * 1.2) & below_lid).mirrored()
    p.fill(eyes.grown(0.9) | eyes.grown(1.1).moved(0, -1.3), face.line)
    if face.lashes:
        corner = max(top - frown, y - size * 0.7)
        flick = p.polygon([(x - size - 4.5, corner - 3), (x - 3, corner), (x - size, corner + 5)])
        p.fill(flick.mirrored(), face.line)
    p.fill(eyes, face.white)
    iris = size * (0.36 if mood == "worry" else 0.76)
    for centre in (x + 1.8, MIDDLE + face.apart + 0.4):
        shades = [mix(deepen(face.iris), INK, 0.6), face.iris, mix(face.iris, WHITE, 0.5)]
        p.fill(p.oval(centre, y + 0.6, iris, iris * 1.28) & eyes, shades)
        p.fill(p.oval(centre, y + 0.2, iris * 0.5, iris * 0.7) & eyes, INK)
        gleam = p.oval(centre - iris * 0.4, max(y - iris * 0.5, top + 3), iris * 0.4)
        p.fill((gleam | p.oval(centre + iris * 0.45, y + iris * 0.6, iris * 0.2)) & eyes, WHITE)
    if mood != "idle":
        brow = [(x - size * 0.8, top - frown - 4), (x + size * 0.7, top + frown - 4)]
        p.fill(p.lines([brow], 2.2).mirrored(), face.line)


def _shut_eyes(p: Picture, face: Face, mood: str) -> None:
    x, y, size = MIDDLE - face.apart, face.eye_y, face.eye_size
    left, right = x - size, x + size * 0.85
    if mood == "lose":
        stream = p.blob(f"{x - 4},{y + 1}! {x + 4},{y + 1}! {x + 1},{y + 22} {x - 8},{y + 21}")
        p.fill(stream.mirrored(), [WHITE, TEAR, (70, 160, 255)])
    path = {
        "blink": f"{left},{y + 2} {x},{y + 5} {right},{y + 2}",
        "win": f"{left},{y + 3} {x},{y - 4} {right},{y + 3}",
        "hurt": f"{left + 1},{y - 6} {right},{y + 1}! {left},{y + 5}",
        "lose": f"{left},{y + 3} {x},{y + 1.5} {right},{y - 2}",
    }[mood]
    p.fill(p.stroke(path, 3).mirrored(), face.line)


def _mouth(p: Picture, face: Face, mood: str) -> None:
    y = face.mouth_y
    if mood == "worry":
        wobble = f"51,{y + 3} 54.5,{y} 58,{y + 3} 62,{y} 65.5,{y + 3} 69,{y}"
        p.fill(p.stroke(wobble, 2), face.line)
    elif mood == "hurt":
        teeth = p.box(50, y - 2, 70, y + 6, 3.5)
        p.inked(teeth, WHITE, 1.3)
        p.fill(p.lines([[(x, y - 2), (x, y + 6)] for x in (55, 60, 65)], 0.9), INK)
    elif mood == "lose":
        _gape(p, face, p.blob(f"52,{y + 8}! 54,{y} 60,{y - 2} 66,{y} 68,{y + 8}! 60,{y + 7}"), y)
    elif mood in ("win", "throw"):
        wide = f"50,{y - 2}! 60,{y - 1} 70,{y - 2}! 67,{y + 7} 60,{y + 10} 53,{y + 7}"
        _gape(p, face, p.blob(wide), y)
    elif face.smile == "open":
        _gape(p, face, p.blob(f"54,{y}! 66,{y - 1}! 64,{y + 5} 60,{y + 6.5} 56,{y + 5}"), y - 3)
    elif face.smile == "cat":
        p.fill(p.stroke(f"53,{y} 56.5,{y + 3} 60,{y}", 1.7).mirrored(), face.line)
    else:
        if face.smile == "tooth":
            p.inked(p.box(57, y + 3, 64, y + 8.5, 1.5), WHITE, 1.1)
        if face.smile == "fangs":
            p.inked(p.polygon([(52, y + 2), (57, y + 3), (54, y + 8)]).mirrored(), WHITE, 0.9)
        p.fill(p.stroke(f"51,{y} 60,{y + 3} 70,{y - 1.5}", 2), face.line)


def _gape(p: Picture, face: Face, mouth: Shape, y: float) -> None:
    p.fill(mouth.grown(1.3), face.line)
    p.fill(mouth, THROAT)
    p.fill(mouth & p.oval(61, y + 9.5, 7, 5), TONGUE)
    if face.smile == "fangs":
        p.fill(mouth & p.polygon([(51, y - 3), (57, y - 3), (54.5, y + 4)]).mirrored(), WHITE)
    if face.smile == "tooth":
        p.fill(mouth & p.box(56.5, y - 3, 63.5, y + 3, 1.5), WHITE)


def gesture(p: Picture, mood: str, glove: Colour) -> None:
    """The hands, which float free, and whatever else hangs in the air."""
    hands = {
        "throw": ((24, 92, 7), (104, 60, 10)),
        "win": ((13, 52, 8), (107, 52, 8)),
        "worry": ((38, 87, 7), (82, 87, 7)),
        "hurt": ((12, 70, 7), (108, 76, 7)),
        "lose": ((34, 100, 6.5), (86, 100, 6.5)),
    }.get(mood, ((25, 94, 7), (95, 94, 7)))
    for x, y, size in hands:
        hand = p.oval(x, y, size, size * 0.92)
        hand |= p.oval(x + (size if x < MIDDLE else -size) * 0.85, y - size * 0.2, size * 0.42)
        if y < 80:
            fingers = [[(x, y), (x + lean * size, y - size * 1.25)] for lean in (-0.7, 0, 0.7)]
            hand |= p.lines(fingers, size * 0.62)
        p.solid(hand, glove, 1.6, 2.6)
    if mood in ("worry", "hurt"):
        for x, y in ((97, 30), (106, 43)):
            drop = p.blob(f"{x},{y - 8}! {x + 4},{y + 1} {x},{y + 5} {x - 4},{y + 1}")
            p.inked(drop, [WHITE, TEAR], 1.2)
    if mood == "win":
        for x, y, size in ((10, 24, 8), (110, 22, 7)):
            p.inked(p.star(x, y, size, 0.36, 4), [WHITE, (255, 220, 70)], 1)
