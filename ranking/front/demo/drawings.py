"""The demo's pictures. They are drawn, and say so, so that none can pass for a photograph."""

import io
import random
from collections.abc import Callable, Iterable
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageOps

from twitrank.platforms.pictures import Picture, pack
from twitrank.platforms.records import PostRecord
from twitrank.posts.pictures import cache
from twitrank.posts.pictures.encoding import reencode

_WIDTH, _HEIGHT, _GROUND = 960, 600, 470
_Pen = ImageDraw.ImageDraw


class _Scene(NamedTuple):
    alt: str
    sky: tuple[str, str]  # its top, and the horizon
    draw: Callable[[_Pen, random.Random], None]
    sensitive: bool = False


def picture_of(scene: str, post_id: str) -> str:
    """As a record holds it."""
    url = f"https://pictures.example/{scene}/{post_id}.png"
    return pack([Picture(url, f"A drawing of {_SCENES[scene].alt}", sensitive=_SCENES[scene].sensitive)])


def draw_pictures(posts: Iterable[PostRecord]) -> None:
    """Straight into the cache, since the demo fetches nothing."""
    for url in cache.urls_in(post.pictures for post in posts):
        scene = _SCENES[url.split("/")[-2]]
        image = ImageOps.colorize(Image.linear_gradient("L").resize((_WIDTH, _HEIGHT)), *scene.sky)
        pen = ImageDraw.Draw(image, "RGBA")
        scene.draw(pen, random.Random(url))
        pen.text((20, 16), "Fiction", "white", font_size=30)
        image.save(file := io.BytesIO(), "PNG")
        cache.keep(url, *reencode(file.getvalue()))


def _houses(pen: _Pen, chance: random.Random, colour: str) -> None:
    left = -20
    while left < _WIDTH:
        right, top = left + chance.randint(90, 150), _GROUND - chance.randint(60, 150)
        pen.polygon(
            [(left, _HEIGHT), (left, top), ((left + right) / 2, top - 45), (right, top), (right, _HEIGHT)], colour
        )
        for across in range(left + 18, right - 25, 38):
            pen.rectangle((across, top + 20, across + 18, top + 44), "#f4d98bb0")
        left = right + chance.randint(0, 14)


def _smoke(pen: _Pen, chance: random.Random) -> None:
    foot = chance.randint(300, 600)
    for height in range(0, 440, 10):
        centre = (foot + height * 0.6 + chance.randint(-45, 45), 380 - height)
        pen.circle(centre, 40 + height / 5, "#26232855")


def _water(pen: _Pen, chance: random.Random, level: int, colour: str) -> None:
    pen.rectangle((0, level, _WIDTH, _HEIGHT), colour)
    for _ in range(70):
        left, down = chance.randint(0, _WIDTH), chance.randint(level + 6, _HEIGHT)
        pen.line((left, down, left + chance.randint(25, 80), down), "#ffffff50", 3)


def _fire(pen: _Pen, chance: random.Random) -> None:
    _smoke(pen, chance)
    for colour, tallest in (("#d9421ce0", 330), ("#f58a1fe0", 260), ("#ffd34de0", 190)):
        for left in range(280, 620, 34):
            tip = (left + chance.randint(20, 70), _GROUND - chance.randint(tallest - 70, tallest))
            pen.polygon([(left, _GROUND), tip, (left + 80, _GROUND)], colour)
    _houses(pen, chance, "#1a1620")


def _explosion(pen: _Pen, chance: random.Random) -> None:
    _smoke(pen, chance)
    _houses(pen, chance, "#5b5560")


def _flood(pen: _Pen, chance: random.Random) -> None:
    _houses(pen, chance, "#7a5448")
    _water(pen, chance, _GROUND - 25, "#6d7f78f0")


def _ferry(pen: _Pen, chance: random.Random) -> None:
    pen.polygon([(330, 318), (560, 268), (546, 205), (345, 250)], "#f2f0ea")
    pen.polygon([(440, 229), (480, 220), (470, 172), (432, 180)], "#b3261e")
    pen.polygon([(230, 338), (690, 240), (660, 380), (290, 420)], "#17355a")
    pen.polygon([(520, 420), (620, 330), (700, 355), (770, 300), (900, 420)], "#3b3835")
    _water(pen, chance, 385, "#2d5566")


def _train(pen: _Pen, chance: random.Random) -> None:
    pen.rectangle((0, 400, _WIDTH, _HEIGHT), "#56703f")
    pen.line((0, 400, _WIDTH, 400), "#3b3835", 10)
    for left, drop in ((10, 0), (320, 0), (630, chance.randint(60, 110))):
        pen.polygon([(left, 300), (left + 295, 300 + drop), (left + 295, 395 + drop), (left, 395)], "#1d6b3a")
        pen.line((left + 20, 330 + drop / 15, left + 275, 330 + drop * 0.93), "#dfe9ee", 28)


_SCENES = {
    "fire": _Scene("flames and smoke above rooftops at night", ("#14122b", "#a8482a"), _fire),
    "explosion": _Scene("a column of black smoke above a town", ("#6f9cc9", "#e4e8ea"), _explosion),
    "flood": _Scene("houses standing in flood water", ("#66727e", "#c9cfd2"), _flood),
    "ferry": _Scene("a ferry leaning on rocks", ("#48545f", "#b9c4c9"), _ferry),
    "train": _Scene("a derailed train", ("#7ba3c9", "#eef0e6"), _train, sensitive=True),
}
