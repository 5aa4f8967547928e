"""Where each part of an entity's picture goes. It is as narrow as a phone, so its words keep their size.

The entity is in the middle. Above and below it, each relation has a band of two columns.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from math import ceil
from typing import NamedTuple

from plantclinic.knowledge.graph.digests import Digest, Group, Neighbour

WIDTH, BOX_WIDTH, BOX_HEIGHT, CENTRE_WIDTH, CENTRE_HEIGHT = 360, 152, 40, 220, 48
_ROWS, _PESTICIDE_ROWS, _STEP, _CAPTION, _APART, _EDGE = 8, 2, 45, 24, 14, 3
_TEXT_WIDTH, _FONT, _CENTRE_FONT = BOX_WIDTH - 14, 13, 16
_UNBROKEN = re.compile(r"[^\s\u2e80-\uffff]+\s*|\S\s*")


class Box(NamedTuple):
    x: int
    y: int
    edge: str
    """The path from the centre."""
    part: str
    neighbour: Neighbour | None
    """None where it stands for `more`."""
    more: int
    lines: list[str]


class Caption(NamedTuple):
    x: int
    y: int
    part: str


class Picture(NamedTuple):
    height: int
    middle: int
    lines: list[str]
    captions: list[Caption]
    boxes: list[Box]


class _Place(NamedTuple):
    part: str
    neighbour: Neighbour | None
    more: int = 0


def picture_of(digest: Digest) -> Picture | None:
    """None where the entity has no neighbour with a name."""
    bands = _bands([group for group in digest.groups if group.has_names and group.shown])
    if not bands:
        return None
    heights = [*accumulate(map(_height, bands))]
    above = min(heights, key=lambda height: abs(2 * height - heights[-1]))
    gap = 2 * _APART + CENTRE_HEIGHT
    lines = wrapped(digest.name, (CENTRE_WIDTH - 24) / _CENTRE_FONT / 1.08, 2)
    picture = Picture(heights[-1] + gap, above + gap // 2 + _EDGE, lines, [], [])
    for band, top in zip(bands, [0, *heights], strict=False):
        _draw(picture, band, top if top < above else top + gap - _APART)
    return picture


def wrapped(text: str, ems: float, most: int) -> list[str]:
    """The server cannot measure the reader's font, so widths are generous guesses."""
    lines = [""]
    for word in _UNBROKEN.findall(text[:200]):
        if lines[-1] and _ems((lines[-1] + word).rstrip()) > ems and len(lines) < most:
            lines.append("")
        lines[-1] += word
    return [_clipped(line.rstrip(), ems) for line in lines]


def _clipped(line: str, ems: float) -> str:
    if _ems(line) <= ems:
        return line
    while _ems(line) > ems - 1:
        line = line[:-1]
    return f"{line.rstrip()}…"


def _ems(text: str) -> float:
    def width(letter: str) -> float:
        if letter >= "\u2e80" or letter in "mwMW…":
            return 1
        return 0.34 if letter in " fijlrtI.,()'-" else 0.72 if letter.isupper() else 0.6

    return sum(map(width, text))


def _bands(groups: Sequence[Group]) -> list[list[_Place]]:
    """The groups take rows in turn. Those of one name share a band, and a lone group has two."""
    turns = sorted((row, at) for at, group in enumerate(groups) for row in range(_rows_wanted(group)))
    rows = Counter(at for _, at in turns[:_ROWS])
    bands = [_places(group, 2 * rows[at]) for at, group in enumerate(groups)]
    if len(bands) == 1 and len(bands[0]) > 2:
        half = 2 * (rows[0] // 2)
        return [bands[0][:half], bands[0][half:]]
    lone = [band[0] for band in bands if len(band) == 1]
    return [*(lone[at : at + 2] for at in range(0, len(lone), 2)), *(band for band in bands if band[1:])]


def _rows_wanted(group: Group) -> int:
    return min(ceil(len(group.shown) / 2), _PESTICIDE_ROWS if group.part == "treated_with" else _ROWS)


def _places(group: Group, room: int) -> list[_Place]:
    """One that has more than fit gives its last place to the rest."""
    if group.total <= min(room, len(group.shown)):
        return [_Place(group.part, each) for each in group.shown]
    named = [_Place(group.part, each) for each in group.shown[: room - 1]]
    return [*named, _Place(group.part, None, group.total - len(named))]


def _height(band: Sequence[_Place]) -> int:
    return _CAPTION + _STEP * ceil(len(band) / 2)


def _draw(picture: Picture, band: Sequence[_Place], top: int) -> None:
    spine = WIDTH // 2
    for at, (part, neighbour, more) in enumerate(band):
        x, y = WIDTH - _EDGE - BOX_WIDTH if at % 2 else _EDGE, top + _CAPTION + _STEP * (at // 2)
        if at == 0 or part != band[at - 1].part:
            picture.captions.append(Caption(x + 4, y - 6, part))
        inner, level = x if at % 2 else x + BOX_WIDTH, y + BOX_HEIGHT // 2
        edge = f"M{spine} {picture.middle}C{spine} {level} {spine} {level} {inner} {level}"
        # A pesticide's second line is its standing.
        most = 1 if neighbour and neighbour.node.type == "pesticide" else 2
        lines = wrapped(neighbour.name, _TEXT_WIDTH / _FONT, most) if neighbour else []
        picture.boxes.append(Box(x, y, edge, part, neighbour, more, lines))
