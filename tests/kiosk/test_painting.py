"""Painting only what changed gives the very picture that painting everything does."""

import random
import zlib

import pygame
import pytest

from cabinet.hardware.display.pixels import RGB565, XRGB8888, Converter, Layout
from cabinet.screens.how_to_play import LESSON_TICKS
from cabinet.simulation.rig import Rig
from cabinet.simulation.visitors import Players, pay_and_start
from cabinet.view.stage import Stage
from engine.session import ROUND_OVER

QUICK = {"game.difficulty": 8, "game.series_length": 1}


def film(folder, game, mode, settings):
    """Every third picture of a game, with a coin in the middle, up to its result."""
    with Rig(folder, QUICK | settings) as rig:
        session = pay_and_start(rig, game, mode)
        players, pictures = Players(rig, (8, 7)), []
        while players.playing:
            if session.ticks < 1500:
                players.move()
            else:
                rig.hold("p1_down", session.ticks % 20 < 17)
            if session.ticks == 700:
                rig.insert_coin()
            rig.tick()
            if session.ticks % 3 == 0:
                rig.kiosk.frame(0)
                pictures.append(zlib.crc32(rig.canvas.get_buffer()))
        return pictures


@pytest.mark.parametrize(
    ("game", "mode", "rotate"), [("hex", "cpu", 0), ("stars", "solo", 0), ("stars", "versus", 90)]
)
def test_a_sketched_game_is_the_same_picture(tmp_path, monkeypatch, game, mode, rotate):
    monkeypatch.setattr("cabinet.hardware.display.opening.compose", lambda *_: None)
    sketched = film(tmp_path / "a", game, mode, {"display.rotate": rotate})
    monkeypatch.setattr(Stage, "sketch_over_scenery", lambda stage, _: stage.show_scenery())
    whole = film(tmp_path / "b", game, mode, {"display.rotate": rotate})
    assert len(whole) > 500
    assert [
        n for n, pair in enumerate(zip(sketched, whole, strict=True)) if len(set(pair)) > 1
    ] == []


@pytest.mark.parametrize(
    ("layout", "rotate"),
    [
        (Layout(640, 480, 32, 2560, XRGB8888), 0),
        (Layout(1366, 768, 16, 2752, RGB565), 0),
        (Layout(800, 600, 24, 2400, XRGB8888), 180),
        (Layout(1920, 1080, 16, 3840, RGB565), 90),
        (Layout(1280, 720, 32, 5120, XRGB8888), 270),
        (Layout(1680, 1050, 32, 6784, XRGB8888, start=6784 * 3 + 16), 0),
        (Layout(480, 320, 16, 960, RGB565), 0),
    ],
    ids=str,
)
def test_fb0_written_in_parts_holds_the_whole_picture(cabinet, layout, rotate):
    rig = cabinet(QUICK | {"display.rotate": rotate})
    rig.kiosk.video.display.show = lambda *_: None
    session, stage = pay_and_start(rig, "hex", "cpu"), rig.scene.context.stage
    players = Players(rig, (8, 8))
    players.play(until=lambda: session.ticks > 400)
    rig.frame()
    in_parts, at_once, size = bytearray(layout.length), bytearray(layout.length), rig.canvas.size
    converter, touched = Converter(layout, in_parts, rotate, size), 0
    for _ in range(40):
        players.move()
        rig.frame()
        converter.write(stage.picture, stage.changed)
        touched += sum(part.w * part.h for part in stage.changed)
    Converter(layout, at_once, rotate, size).write(stage.picture)
    assert in_parts == at_once
    assert 0 < touched < 40 * size[0] * size[1] / 4


@pytest.mark.parametrize("rotate", [0, 90])
@pytest.mark.parametrize(
    "size",
    [(800, 600), (1280, 720), (1024, 768), (1440, 900), (1920, 1080), (1600, 1200), (3840, 2160)],
    ids=str,
)
def test_writing_any_part_again_changes_no_pixel_of_fb0(size, rotate):
    dice, layout = random.Random(5), Layout(*size, 16, size[0] * 2, RGB565)
    noise = pygame.image.frombytes(dice.randbytes(640 * 480 * 3), (640, 480), "RGB")
    memory = bytearray(layout.length)
    converter = Converter(layout, memory, rotate)
    converter.write(noise)
    whole = bytes(memory)
    for _ in range(40):
        part = pygame.Rect([dice.randrange(1, 640), dice.randrange(1, 480)] * 2)
        converter.write(noise, [part.clip(noise.get_rect())])
    assert zlib.crc32(memory) == zlib.crc32(whole)


def test_a_new_rounds_scenery_is_two_frames_late_and_then_whole(cabinet):
    rig = cabinet({"game.series_length": 3})
    session, stage = pay_and_start(rig, "hex", "cpu"), rig.scene.context.stage
    while session.phase != ROUND_OVER:
        rig.hold("p1_down", session.ticks % 20 < 17)
        rig.tick()
    while session.round == 1:  # Drawn, so that the status bar's coin has stopped spinning.
        sky = stage.scenery.get_at((0, 0))
        rig.frame()
    for _ in range(2):
        assert rig.canvas.get_at((0, 0)) == sky
        rig.frame()
    shared = zlib.crc32(rig.canvas.get_buffer())
    assert rig.canvas.get_at((0, 0)) != sky
    stage.set_scenery(object(), lambda: None)
    rig.kiosk.frame(0)
    assert zlib.crc32(rig.canvas.get_buffer()) == shared


@pytest.mark.parametrize("rotate", [0, 90])
def test_scenery_painted_ahead_gives_the_same_select_and_game(tmp_path, monkeypatch, rotate):
    def first_pictures(folder):
        with Rig(folder, {"display.rotate": rotate}) as rig:
            rig.insert_coin()
            rig.run(1)
            for scene in "select", "play":
                rig.press("p1_start")
                rig.run(1)
                assert rig.scene.name == scene
                yield zlib.crc32(rig.canvas.get_buffer())

    found, show_painted = [], Stage.show_painted
    monkeypatch.setattr(
        Stage, "show_painted", lambda *given: found.append(show_painted(*given)) or found[-1]
    )
    ahead = list(first_pictures(tmp_path / "a"))
    assert found.count(True) == 2
    monkeypatch.setattr(Stage, "show_painted", lambda *_: False)
    assert list(first_pictures(tmp_path / "b")) == ahead


@pytest.mark.parametrize("rotate", [0, 90])
def test_attract_has_each_page_lesson_and_coin_painted_ahead_to_the_same_picture(
    tmp_path, monkeypatch, rotate
):
    def first_pictures(folder):
        with Rig(folder, {"display.rotate": rotate}) as rig:
            rig.run(1)
            for cut in "page", "lesson", "page", "coin":
                if cut == "lesson":
                    rig.run((LESSON_TICKS - 2) / 60)
                found.clear()
                if cut == "page":
                    rig.press("p1_right")
                elif cut == "coin":
                    rig.frame()
                    rig.insert_coin()
                rig.frame()
                rig.frame()
                yield True in found, zlib.crc32(rig.canvas.get_buffer())
            assert rig.scene.name == "title"

    found, show_painted = [], Stage.show_painted
    monkeypatch.setattr(
        Stage, "show_painted", lambda *given: found.append(show_painted(*given)) or found[-1]
    )
    ready, pictures = zip(*first_pictures(tmp_path / "a"), strict=True)
    assert all(ready)
    monkeypatch.setattr(Stage, "show_painted", lambda *_: False)
    assert tuple(picture for _, picture in first_pictures(tmp_path / "b")) == pictures
